// The build bundles most libraries and the fonts, so their licences do not travel in a node_modules folder.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { ROOT } from '../lib/paths.js'
import { SetupError } from '../lib/script.js'

export const NOTICES_FILE = 'THIRD-PARTY-NOTICES.txt'

const SOURCE_FOLDERS = ['src', 'adapters']
const IMPORTED_PACKAGE = /\b(?:from|import|require)\s*\(?\s*['"]((?:@[\w.-]+\/)?\w[\w.-]*)['"/]/g
const LICENCE_FILE = /^(licen[cs]e|copying|notice|third-?party)/i
const RULE = '='.repeat(80)

const PREFACE = `Signalbox includes, in whole or in part, the software and fonts below.
Electron's and Chromium's licences come with the runtime, in LICENSE.electron.txt and LICENSES.chromium.html.`

/** @param {string} folder */
const manifestIn = (folder) => JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8'))

/** @param {string} root */
function importedPackages(root) {
  const sources = SOURCE_FOLDERS.flatMap((folder) =>
    readdirSync(path.join(root, folder), { recursive: true, encoding: 'utf8' })
      .filter((name) => /\.(tsx?|css)$/.test(name))
      .map((name) => readFileSync(path.join(root, folder, name), 'utf8')),
  )
  return new Set(sources.flatMap((text) => [...text.matchAll(IMPORTED_PACKAGE)].map(([, name]) => name)))
}

/**
 * Looks upwards as Node does. `require.resolve` would refuse a package that does not export its manifest.
 * @param {string} name
 * @param {string} from
 * @returns {string}
 */
function findPackage(name, from) {
  const folder = path.join(from, 'node_modules', name)
  if (existsSync(folder)) return folder
  if (path.dirname(from) === from) throw new SetupError(`${name} is not installed. Run \`npm install\` and try again.`)
  return findPackage(name, path.dirname(from))
}

/**
 * The folders of every package that the sources import, and of all that those depend on.
 * @param {string} root
 */
function shippedPackages(root) {
  const { dependencies = {}, devDependencies = {} } = manifestIn(root)
  const imported = importedPackages(root)
  const direct = [...Object.keys(dependencies), ...Object.keys(devDependencies).filter((name) => imported.has(name))]
  const folders = new Set(direct.map((name) => findPackage(name, root)))
  // A set's loop also visits what is added on the way.
  for (const folder of folders) {
    for (const name of Object.keys(manifestIn(folder).dependencies ?? {})) {
      if (!name.startsWith('@types/')) folders.add(findPackage(name, folder))
    }
  }
  return [...folders]
}

/** @param {string} folder */
function noticeOf(folder) {
  const { name, version, license, author } = manifestIn(folder)
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LICENCE_FILE.test(entry.name))
    .map((entry) => readFileSync(path.join(folder, entry.name), 'utf8').trim())
  if (texts.length === 0 && !license) throw new SetupError(`${name} states no licence, so it cannot be shipped.`)
  const fallback = `By ${author?.name ?? author ?? 'its authors'}. The package names its licence and has no text of it.`
  return `${RULE}\n${name} ${version} (${license ?? 'see below'})\n${RULE}\n\n${texts.join('\n\n') || fallback}`
}

export function thirdPartyNotices(root = ROOT) {
  const notices = new Set(shippedPackages(root).map(noticeOf).sort())
  return `${[PREFACE, ...notices].join('\n\n')}\n`
}
