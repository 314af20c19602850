import { resolve } from 'node:path'
import type { AccountSettings, Settings } from '#core/settings.ts'

export interface NamedAccount extends AccountSettings {
  name: string
}

/** Settings may write a folder from `~`. */
export const folderFrom = (typed: string, home: string): string =>
  resolve(
    home,
    typed.replace(/^~(?=$|[\\/])/, () => home),
  )

/** The accounts of the settings, each with the whole path of its folder. */
export function accountsIn({ accounts = {} }: Settings, home: string): NamedAccount[] {
  return Object.entries(accounts).map(([name, own]) => ({ ...own, name, folder: folderFrom(own.folder, home) }))
}
