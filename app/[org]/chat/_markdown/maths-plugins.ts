import 'katex/dist/katex.min.css';
import rehypeKatex from 'rehype-katex';
import remarkMath from 'remark-math';
import type { Plugins } from './use-plugins';

export const plugins: Plugins = {
  remark: [[remarkMath, { singleDollarTextMath: false }]],
  rehype: [[rehypeKatex, { maxSize: 20, strict: 'ignore', errorColor: 'var(--color-danger)' }]],
};
