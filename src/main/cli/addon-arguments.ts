import { type Command, InvalidArgumentError, Option } from 'commander'
import type { ParserTarget } from '#core/addons/addon.ts'
import { resolveTyped } from './typed-path.ts'

const STARTER_KINDS = ['card', 'parser', 'line-agent', 'acp-agent', 'adapter'] as const
export type StarterKind = (typeof STARTER_KINDS)[number]

export type AddonRequest =
  | { action: 'list' }
  | { action: 'new'; folder: string; kind: StarterKind }
  | { action: 'check' | 'types'; folder: string }
  | { action: 'test'; folder: string; update: boolean; agent: boolean }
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
    .addOption(new Option('--kind <kind>', 'what it adds').choices(STARTER_KINDS).default('card'))
    .action((folder, { json = false, kind }) => choose({ action: 'new', folder, kind }, json))
  subcommand('check', 'validate and compile an addon, and load its parsers in their sandbox')
    .argument('[folder]', 'the addon (default: the current folder)', folderOf)
    .action((folder = cwd, { json = false }) => choose({ action: 'check', folder }, json))
  subcommand('test', 'play an addon’s recordings against their snapshots, and run its agents through the suite')
    .argument('[folder]', 'the addon (default: the current folder)', folderOf)
    .option('-u, --update', 'store what the recordings show now as their snapshots')
    .option('--no-agent', 'only play the recordings; a real agent calls its model')
    .action((folder = cwd, { json = false, update = false, agent }) =>
      choose({ action: 'test', folder, update, agent }, json),
    )
  subcommand('types', 'write the types for an editor into an addon, or bring them up to date')
    .argument('[folder]', 'the addon (default: the current folder)', folderOf)
    .action((folder = cwd, { json = false }) => choose({ action: 'types', folder }, json))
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
