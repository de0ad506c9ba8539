import './markdown.css';
import { memo, PureComponent, type ReactNode } from 'react';
import { Block } from './block';
import { splitBlocks } from './blocks';
import { normaliseFormulae } from './formulae';
import { tooCostly } from './too-costly';
import { closeUnfinished } from './unfinished';

const Plain = ({ text }: { text: string }): ReactNode => <p className="whitespace-pre-wrap">{text}</p>;

/** Text nested deeply enough overflows the parser's stack, which must not take the conversation with it. */
class GuardedBlock extends PureComponent<{ text: string; costly: boolean; unfinished: boolean }, { failed: boolean }> {
  state = { failed: false };
  static getDerivedStateFromError = (): { failed: boolean } => ({ failed: true });

  render(): ReactNode {
    const { text, costly, unfinished } = this.props;
    if (this.state.failed || costly) return <Plain text={text} />;
    return <Block text={unfinished ? closeUnfinished(text) : text} />;
  }
}

export const Markdown = memo(function Markdown({
  text,
  streaming = false,
}: {
  text: string;
  streaming?: boolean;
}): ReactNode {
  const blocks = splitBlocks(normaliseFormulae(text));
  const costly = tooCostly(blocks);
  return (
    <div className="markdown">
      {blocks.map((block, index) => (
        <GuardedBlock
          key={index}
          text={block}
          costly={costly[index] === true}
          unfinished={streaming && index === blocks.length - 1}
        />
      ))}
    </div>
  );
});
