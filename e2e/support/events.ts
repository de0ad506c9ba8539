import { EventSourceParserStream } from 'eventsource-parser/stream';

/** Reads a response's server-sent events. At the end of the stream, `read` and `next` give null. */
export function eventsOf(response) {
  const reader = response.body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream())
    .getReader();
  async function read() {
    const { value, done } = await reader.read();
    return done ? null : { name: value.event, data: JSON.parse(value.data) };
  }
  /** The data of the next event with this name. */
  async function next(name) {
    const event = await read();
    return event && (event.name === name ? event.data : next(name));
  }
  return { read, next, close: () => reader.cancel() };
}
