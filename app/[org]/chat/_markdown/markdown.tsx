import './markdown.css';
import { memo, PureComponent, type ReactNode } from 'react';
import { Block } from './block';
import { splitBlocks } from './blocks';
import { normaliseFormulae } from './formulae';
import { isTooCostly } from './too-costly';
import { settle } from './unfinished';

const Plain = ({ text }: { text: string }): ReactNode => <p className="whitespace-pre-wrap">{text}</p>;

/** Text nested deeply enough overflows the parser's stack, which must not take the conversation with it. */
class GuardedBlock extends PureComponent<{ text: string; unfinished: boolean }, { failed: boolean }> {
  state = { failed: false };
  static getDerivedStateFromError = (): { failed: boolean } => ({ failed: true });

  render(): ReactNode {
    const { text, unfinished } = this.props;
    if (this.state.failed || isTooCostly(text)) return <Plain text={text} />;
    return <Block text={unfinished ? settle(text) : text} />;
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
  return (
    <div className="markdown">
      {blocks.map((block, index) => (
        <GuardedBlock key={index} text={block} unfinished={streaming && index === blocks.length - 1} />
      ))}
    </div>
  );
});
