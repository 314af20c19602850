import { join } from 'node:path'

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
