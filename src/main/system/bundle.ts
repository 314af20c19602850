import { dirname, join } from 'node:path'

/** What ships with the app. */
export interface Bundle {
  /** The path of a program that is built beside main, to run in a thread or a process of its own. */
  script(name: string): string
  resources: string
}

export function bundleAt(mainFolder: string): Bundle {
  // Other programs read the resources, so a packaged app keeps them outside its archive.
  const resources = join(mainFolder, '../../resources').replace(/app\.asar(?=[\\/]resources$)/, '$&.unpacked')
  return { script: (name) => join(mainFolder, `${name}.js`), resources }
}

/** A file of a library that the system itself runs or reads, which it cannot do inside an archive. */
export function vendoredFile(bundle: Bundle, name: string): string {
  const mainFolder = dirname(bundle.script('relay')).replace(/app\.asar(?=[\\/]out[\\/]main$)/, '$&.unpacked')
  return join(mainFolder, 'vendor', name)
}
