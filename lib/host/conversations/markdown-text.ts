/** Indented and not fenced: a fence that the model left open would end at the next one, and set this text free. */
export const asCode = (text: string): string => `    ${text.replace(/\r\n?|\n/g, '\n    ')}`;

export const plain = (text: string): string => text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>!#|~]/g, '\\$&');

/** To its closing fence, or else to the end of the text. */
const FENCED = /\n?^( *)(`{3,}|~{3,})(?![`~])[^\n`]*\n([\s\S]*?)(?:^ *\2[`~]*[ \t]*$|(?![\s\S]))/;
/** What starts an image or HTML. Only a bare tag, which ends with its paragraph, is left alone. */
const MARK = /!(?=\[)|<(?=[!?]|(?:pre|script|style|textarea)>|[a-z](?![\w-]*>))/;
const FENCED_OR_MARK = new RegExp(`${FENCED.source}|${MARK.source}`, 'gim');

/**
 * A Markdown viewer loads images by itself, from addresses that the model chose. A zero-width space after the mark
 * leaves it as text. Code must survive copying, so it is indented instead, under a label that ends any list around it.
 */
export const withoutImages = (text: string): string =>
  text.replace(FENCED_OR_MARK, (mark: string, indent: string, _fence: string, code: string | undefined) => {
    if (code === undefined) return `${mark}\u200B`;
    const lines = code.trimEnd().split('\n');
    return `\n\nCode:\n\n${asCode(lines.map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line)).join('\n'))}\n`;
  });
