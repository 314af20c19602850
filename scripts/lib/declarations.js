import { ROOT, TOOLS } from './paths.js'
import { runStep } from './run.js'
import { SetupError } from './script.js'

/**
 * Writes the declarations of a public module, and of all that it imports.
 * @param {string} name
 * @param {{ entry: string, root: string, folder: string }} places
 */
export async function emitDeclarations(name, { entry, root, folder }) {
  // A build does not check types, here or anywhere: `npm run typecheck` does.
  const options = '--ignoreConfig --noCheck --declaration --emitDeclarationOnly --strict --jsx react-jsx'.split(' ')
  const places = ['--rootDir', root, '--outDir', folder, entry]
  if (!(await runStep(process.execPath, [TOOLS.tsc, ...options, ...places], { cwd: ROOT }))) {
    throw new SetupError(`The declarations of ${name} could not be made. Fix the error above.`)
  }
}
