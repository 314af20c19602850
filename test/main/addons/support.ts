import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import { openAddons } from '#main/host/agents/addons/addons.ts'
import { pathsFor } from '#main/system/paths.ts'
import { openSettings } from '#main/system/settings/settings-file.ts'
import { scratchFolder } from '../../support/scratch.ts'

export { ADDON_DIR } from '#core/addons/resolve.ts'

export const PARSER = 'exports.parseStdoutLine = () => []'
export const card = (word) => `export default function register() { return <b>${word}</b> }`

/** Writes files into a folder; a plain object as JSON. */
export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), content.constructor === Object ? JSON.stringify(content) : content)
  }
  return folder
}

/** A home folder with no configuration yet. */
export function scratchHome() {
  const home = scratchFolder()
  const paths = pathsFor({}, process.platform, home)
  const root = join(paths.config, 'addons')
  return {
    home,
    paths,
    root,
    drop: (name, files) => writeFiles(join(root, name), files),
    source: (name, files) => writeFiles(join(home, name), files),
    async open(options = { compile: true }) {
      const settings = await openSettings(paths.settings)
      const addons = await openAddons(paths, settings, options)
      onTestFinished(async () => {
        settings.close()
        await addons.close()
      })
      const info = (id) => addons.list().find((addon) => addon.id === id)
      return { ...addons, settings, info, script: (id) => addons.asset(info(id)?.renderer?.script)?.body }
    },
  }
}
