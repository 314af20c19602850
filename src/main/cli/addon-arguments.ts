import { type Command, InvalidArgumentError, Option } from 'commander'
import type { ParserTarget } from '#core/addons/addon.ts'
import { resolveTyped } from './typed-path.ts'

export type AddonRequest =
  | { action: 'list' }
  | { action: 'new' | 'check'; folder: string }
  | { action: 'install'; folder: string; link: boolean; target?: ParserTarget }
  | { action: 'enable' | 'disable' | 'remove'; id: string }

/** Adds the subcommands of `signalbox addon`. */
export function defineAddonCommands(
  addon: Command,
  cwd: string,
  choose: (request: AddonRequest, json: boolean) => void,
) {
  const subcommand = (name: string, description: string) =>
    addon.command(name).description(description).option('--json', 'print JSON')

  function folderOf(typed: string): string {
    // An unset variable in a script must not stand for the working folder.
    if (typed.trim() === '') throw new InvalidArgumentError('It is empty.')
    return resolveTyped(cwd, typed)
  }

  subcommand('new', 'write a working addon to start from')
    .argument('<folder>', 'where to write it; its name becomes the id', folderOf)
    .action((folder, { json = false }) => choose({ action: 'new', folder }, json))
  subcommand('check', 'validate and compile an addon, without running it')
    .argument('[folder]', 'the addon (default: the current folder)', folderOf)
    .action((folder = cwd, { json = false }) => choose({ action: 'check', folder }, json))
  subcommand('install', 'install or update an addon, or a Paperclip or SLAW adapter package')
    .argument('<folder>', 'the addon', folderOf)
    .option('--link', 'link to the folder instead of copying it, so that edits apply at once')
    .addOption(new Option('--for <type>', 'the agent whose output an adapter package parses').conflicts('command'))
    .option('--command <command>', 'the command of a new agent, whose output an adapter package parses')
    .action((folder, { json = false, link = false, for: type, command }) => {
      const newAgent = command === undefined ? undefined : { command }
      const target = type === undefined ? newAgent : { type }
      choose({ action: 'install', folder, link, target }, json)
    })
  subcommand('list', 'list the addons, what each adds, and its errors').action(({ json = false }) =>
    choose({ action: 'list' }, json),
  )
  for (const [action, description] of [
    ['enable', 'turn an addon on'],
    ['disable', 'turn an addon off, and keep it'],
    ['remove', 'delete an addon; of a linked one, only the link'],
  ] as const) {
    subcommand(`${action} <id>`, description).action((id, { json = false }) => choose({ action, id }, json))
  }
}
