import { isAccountName } from '#core/accounts/account.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { realPathOf } from '../../../system/files/checkout.ts'
import { foldersOverlap } from '../../../system/files/folder.ts'
import type { Paths } from '../../../system/paths.ts'
import type { SettingsFile } from '../../../system/settings/settings-file.ts'
import type { Catalog } from '../catalog.ts'
import type { Accounts } from './accounts.ts'
import { accountsIn, folderFrom } from './folders.ts'
import { stopSharing } from './sharing.ts'

export interface ManageNeeds {
  accounts: Accounts
  settings: SettingsFile
  catalog: Catalog
  paths: Paths
}

interface NewAccount {
  name: string
  agent: string
  /** Its folder, as the user typed it. */
  place?: string
  share: boolean
}

const NAME_RULE = 'An account’s name is up to 64 letters, digits, “_”, “.”, “@”, “+” and “-”, and is not “default”.'

export async function addAccount(
  needs: ManageNeeds,
  { agent, place, share, ...typed }: NewAccount,
): Promise<Result<void>> {
  const { accounts, settings, catalog, paths } = needs
  const name = typed.name.trim()
  if (!isAccountName(name)) return fail(NAME_RULE)
  const { accounts: support, ownTerminal } = catalog.adapterOf(agent) ?? {}
  if (!support || !ownTerminal) return fail('Only Claude Code and Codex can have several accounts.')
  const others = accountsIn(settings.current(), paths.home)
  if (others.some((other) => other.name.toLowerCase() === name.toLowerCase()))
    return fail(`There is an account “${name}” already.`)

  const written = place?.trim() || `~/${ownTerminal.history.home.fallback}-${name}`
  const folder = folderFrom(written, paths.home)
  const { from: usual } = await accounts.sharingOf({ name, agent, folder })
  const taken = [usual, paths.data, paths.config, ...others.map((other) => other.folder)]
  const clash = taken.find((other) => foldersOverlap(realPathOf(other), realPathOf(folder)))
  if (clash) return fail(`An account needs a folder of its own, and ${folder} overlaps ${clash}.`)
  return settings.update(['accounts', name], { agent, folder: written, share })
}

export async function setSharing(
  { accounts, settings }: ManageNeeds,
  name: string,
  share: boolean,
): Promise<Result<void>> {
  const account = accounts.find(name)
  if (!account.ok) return account
  const saved = await settings.update(['accounts', account.value.name, 'share'], share)
  if (!saved.ok || share) return saved
  return stopSharing(await accounts.sharingOf(account.value)).then(
    () => ok(),
    (error) => fail(`The links in ${account.value.folder} could not be removed: ${messageOf(error)}`),
  )
}
