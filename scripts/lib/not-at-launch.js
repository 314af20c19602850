import path from 'node:path'
import { ROOT } from './paths.js'

/**
 * Fails the build if a package is among what the page loads before it first paints. One import of a constant from a
 * module that also uses the package is enough to bring it in, and nothing else would show that.
 * @param {string} name
 * @returns {import('vite').Plugin}
 */
export function notAtLaunch(name) {
  /** @param {string} id */
  const isInPackage = (id) => id.replaceAll('\\', '/').includes(`/node_modules/${name}/`)
  return {
    name: `not-at-launch:${name}`,
    generateBundle(_, bundle) {
      const chunks = Object.values(bundle).filter((file) => file.type === 'chunk')
      // A set's loop also visits what is added during it.
      const atLaunch = new Set(chunks.filter(({ isEntry }) => isEntry))
      for (const { imports } of atLaunch)
        for (const chunk of chunks) if (imports.includes(chunk.fileName)) atLaunch.add(chunk)

      const modules = [...atLaunch].flatMap(({ moduleIds }) => moduleIds)
      if (!modules.some(isInPackage)) return
      const importers = modules
        .filter((id) => !isInPackage(id) && this.getModuleInfo(id)?.importedIds.some(isInPackage))
        .map((id) => path.relative(ROOT, id))
      this.error(
        `The page would load ${name} at launch, through ${importers.join(', ')}. ` +
          `Import only types from there, move the value to a module without ${name}, or load that part with import().`,
      )
    },
  }
}
