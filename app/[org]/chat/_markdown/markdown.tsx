import './markdown.css';
import { Component, memo, type ReactNode } from 'react';
import { Block } from './block';
import { splitBlocks } from './blocks';
import { normaliseFormulae } from './formulae';
import { settle } from './unfinished';

/** Past this length a block shows as plain text, as parsing it would freeze the page. */
const LONGEST_BLOCK = 50_000;

const Plain = ({ text }: { text: string }): ReactNode => <p className="whitespace-pre-wrap">{text}</p>;

/** Text nested deeply enough overflows the parser's stack, which must not take the conversation with it. */
class GuardedBlock extends Component<{ text: string; unfinished: boolean }, { failed: boolean }> {
  state = { failed: false };
  static getDerivedStateFromError = (): { failed: boolean } => ({ failed: true });

  render(): ReactNode {
    const { text, unfinished } = this.props;
    if (this.state.failed || text.length > LONGEST_BLOCK) return <Plain text={text} />;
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
