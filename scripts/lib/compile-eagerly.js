/**
 * Has V8 compile every function of the page's entry at once. Its code cache holds only what was compiled by the end of
 * the first run, so without this each launch would compile React again while it draws the first frame.
 * @returns {import('vite').Plugin}
 */
export function compileEagerly() {
  return {
    name: 'compile-eagerly',
    generateBundle: {
      // The hint counts only on the first line, and Vite puts a line of its own before any banner.
      order: 'post',
      handler(_, bundle) {
        for (const file of Object.values(bundle)) {
          if (file.type === 'chunk' && file.isEntry) file.code = `//# allFunctionsCalledOnLoad\n${file.code}`
        }
      },
    },
  }
}
