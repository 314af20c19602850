import { atom, getDefaultStore, useAtomValue } from 'jotai'
import { type CommandId, commandsWith } from '#core/commands.ts'
import { chordsOf, IS_MAC, type KeyPress, keyLabel } from '../ui/keys.ts'
import { bootedAppAtom } from './app.ts'

/** Every command, with the keys that it has for this user. */
export const commandsAtom = atom((get) => commandsWith(get(bootedAppAtom)?.settings.keys, IS_MAC))

/** The command that a key press stands for. */
export function commandOf(press: KeyPress): CommandId | undefined {
  const commands = getDefaultStore().get(commandsAtom)
  for (const chord of chordsOf(press)) {
    const command = commands.find(({ keys }) => keys === chord)
    if (command) return command.id
  }
  return undefined
}

/** A command's keys as they are shown, or nothing if it has none. */
export function useKeys(id: CommandId): string {
  return keyLabel(useAtomValue(commandsAtom).find((command) => command.id === id)?.keys)
}
