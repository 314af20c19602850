import { Marked } from 'marked'
import cjkFriendly from 'marked-cjk-friendly'
import { longTables } from './long-tables.ts'
import { mathBlocks } from './math-blocks.ts'

/** How Markdown is read. In Chinese, Japanese and Korean no space stands beside an emphasis, so CommonMark misses it. */
export const MARKDOWN_OPTIONS = new Marked({ gfm: true, breaks: true }, cjkFriendly(), {
  extensions: [mathBlocks, longTables],
  tokenizer: {
    // Only two tildes strike out: one is `HEAD~1`, `~/src` or "about". `false` hands over to the usual rule.
    del: (source) => (source.startsWith('~~') ? false : undefined),
  },
}).defaults
