import path from 'node:path'
import { runnerImport } from 'vite'
import { ROOT } from './paths.js'

const ID = 'virtual:operation-names'
const CONTRACT = path.join(ROOT, 'src/core/contract/contract.ts')

/**
 * Gives the preload script the names of the page's operations. Importing the contract would make every page wait for its
 * schemas, in a script that Chromium never caches.
 * @returns {import('vite').Plugin}
 */
export function operationNames() {
  return {
    name: ID,
    resolveId: (source) => (source === ID ? `\0${ID}` : null),
    async load(id) {
      if (id !== `\0${ID}`) return null
      const { module, dependencies } = await runnerImport(CONTRACT)
      for (const file of [CONTRACT, ...dependencies]) this.addWatchFile(file)
      return `export default ${JSON.stringify(Object.keys(Object(module).pageOperations))}`
    },
  }
}
