import { EXPORT_FORMAT, ExportLine } from './format';
import { type Anchors, type Fault, type Verdict, Verifier } from './verifier';

/** Verifies an export's lines, and stops at the first fault. Needs neither the database nor the network. */
export async function verifyLines(
  lines: AsyncIterable<string> | Iterable<string>,
  anchors: Anchors = {},
): Promise<Verdict> {
  let verifier: Verifier | undefined;
  let number = 0;

  function check(text: string): Fault | null {
    const json: unknown = JSON.parse(text);
    // The line itself is checked, not zod's copy of it, which would drop a key such as `__proto__`.
    ExportLine.parse(json);
    const line = json as ExportLine;
    if (verifier) return verifier.next(line);
    if (line.line !== 'header') return { code: 'malformed', message: 'The header is missing from the first line.' };
    verifier = new Verifier(line, anchors);
    return verifier.start();
  }

  function checkOrExplain(text: string): Fault | null {
    try {
      return check(text);
    } catch {
      const message = verifier
        ? `Line ${number}, after event ${verifier.lastGoodSeq}, was altered or cut short: it is not a valid line of an export.`
        : `This is not a Gatehouse audit export in UTF-8 and the format ${EXPORT_FORMAT}, or its header was altered. Make one with \`gatehouse audit export FILE\`.`;
      return { code: 'malformed', message, seq: verifier && verifier.lastGoodSeq + 1 };
    }
  }

  for await (const raw of lines) {
    number++;
    const text = raw.trim();
    const fault = text === '' ? null : checkOrExplain(text);
    if (fault) return { intact: false, fault };
  }
  return verifier?.finish() ?? { intact: false, fault: { code: 'malformed', message: 'The file is empty.' } };
}
