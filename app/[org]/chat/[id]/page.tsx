export { Chat as default } from '../_screen/chat';
