/** The package of each library that Electron links to, where Debian's rule (libgbm.so.1 is in libgbm1) misses it. */
const IRREGULAR = new Map([
  ['libgio-2.0.so.0', 'libglib2.0-0'],
  ['libglib-2.0.so.0', 'libglib2.0-0'],
  ['libgobject-2.0.so.0', 'libglib2.0-0'],
  ['libnssutil3.so', 'libnss3'],
  ['libsmime3.so', 'libnss3'],
  ['libatk-1.0.so.0', 'libatk1.0-0'],
  ['libatk-bridge-2.0.so.0', 'libatk-bridge2.0-0'],
  ['libatspi.so.0', 'libatspi2.0-0'],
])

/** Packages that Debian 13 and Ubuntu 24.04 renamed with the suffix t64. */
const RENAMED = new Set([
  'libasound2',
  'libatk-bridge2.0-0',
  'libatk1.0-0',
  'libatspi2.0-0',
  'libcups2',
  'libglib2.0-0',
  'libgtk-3-0',
])

/**
 * @param {string} lddOutput
 * @returns {string[]}
 */
export function missingLibraries(lddOutput) {
  return [...new Set(lddOutput.match(/\S+(?= => not found)/g))]
}

/** @param {string} library A name such as libgbm.so.1. */
export function packageOf(library) {
  const [name = '', version] = library
    .toLowerCase()
    .replaceAll('_', '-')
    .split(/\.so\.?/)
  return IRREGULAR.get(library) ?? `${name}${version && /\d$/.test(name) ? '-' : ''}${version ?? ''}`
}

/**
 * The packages as a Depends field has them, with alternatives that make it right before and after the renaming.
 * @param {string[]} packages
 */
export function dependencyList(packages) {
  return [...new Set(packages)].map((name) => (RENAMED.has(name) ? `${name}t64 | ${name}` : name)).join(', ')
}

/** @param {string[]} packages */
export function aptArguments(packages) {
  return ['satisfy', '-y', '--no-install-recommends', dependencyList(packages)]
}

/** @param {string[]} packages */
export function aptCommand(packages) {
  const words = aptArguments(packages).map((word) => (word.includes(' ') ? `'${word}'` : word))
  return `sudo apt-get update && sudo apt-get ${words.join(' ')}`
}
