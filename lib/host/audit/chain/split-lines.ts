/** Splits on line feeds alone: `node:readline` also splits on U+2028, which JSON may hold unescaped. */
export async function* splitLines(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let partial = '';
  for await (const chunk of chunks) {
    const pieces = chunk.split('\n');
    pieces[0] = partial + pieces[0];
    partial = pieces.pop() ?? '';
    yield* pieces;
  }
  if (partial !== '') yield partial;
}
