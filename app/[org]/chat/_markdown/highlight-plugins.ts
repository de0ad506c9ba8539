import rehypeHighlight from 'rehype-highlight';

// The plugin registers every grammar when it is set up, so that is done once and not for each render.
const highlight = rehypeHighlight();

export const plugins = { remark: [], rehype: [() => highlight] };
