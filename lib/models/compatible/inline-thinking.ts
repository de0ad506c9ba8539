import type { OnDelta } from '../draft';

const [OPEN, CLOSE] = ['<think>', '</think>'];

/**
 * A reasoning model behind a server that does not parse its output opens the answer with `<think>…</think>`. This
 * passes that part on as reasoning. A tag may be split between chunks, so what could be the start of one is held.
 */
export class InlineThinking {
  private at: 'start' | 'thinking' | 'answer' = 'start';
  private held = '';

  constructor(private readonly write: OnDelta) {}

  read(chunk: string): void {
    const text = this.held + chunk;
    this.held = '';
    if (this.at === 'answer') this.write('text', text);
    else if (this.at === 'start') this.readStart(text);
    else this.readThinking(text);
  }

  /** Passes on what was held, since no more of the tag will come. */
  end(): void {
    this.write(this.at === 'thinking' ? 'reasoning' : 'text', this.held);
    this.held = '';
  }

  private readStart(text: string): void {
    const start = text.trimStart();
    if (start.startsWith(OPEN)) {
      this.at = 'thinking';
      this.read(start.slice(OPEN.length));
    } else if (OPEN.startsWith(start) && text.length < 100) this.held = text;
    else {
      this.at = 'answer';
      this.read(text);
    }
  }

  private readThinking(text: string): void {
    const close = text.indexOf(CLOSE);
    if (close >= 0) {
      this.write('reasoning', text.slice(0, close));
      this.at = 'answer';
      this.read(text.slice(close + CLOSE.length));
      return;
    }
    const tail = text.slice(Math.max(text.lastIndexOf('<'), 0));
    if (CLOSE.startsWith(tail)) this.held = tail;
    this.write('reasoning', text.slice(0, text.length - this.held.length));
  }
}
