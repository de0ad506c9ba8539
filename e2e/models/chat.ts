export { answerOf, callsOf, newChat } from '../support/conversation';
