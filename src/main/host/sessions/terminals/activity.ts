import { oneLine } from '#core/text.ts'

/** Commands that end sooner than this never flash up in the sidebar, and a title that spins is not followed. */
const SETTLE_MS = 400
/** A silent command can give way to another with no output between them. */
const BUSY_POLL_MS = 2000
/** It stands in for a session's title. */
const NAME_CHARS = 100

export interface Activity {
  /** The program's own title, or else the last command. Empty before either. */
  name: string
  /** The shell is running a command. */
  busy: boolean
}

/** Follows what a terminal is doing. It looks only after output or during a command, so a prompt costs nothing. */
export function watchActivity(readCommand: () => Promise<string | undefined>, onChange: (now: Activity) => void) {
  let current: Activity = { name: '', busy: false }
  let title = ''
  let lastCommand = ''
  let stopped = false
  let soon: NodeJS.Timeout | undefined
  let later: NodeJS.Timeout | undefined

  async function look(): Promise<void> {
    soon = undefined
    const command = await readCommand()
    if (stopped) return
    lastCommand = command || lastCommand
    const next = { name: oneLine(title || lastCommand, NAME_CHARS), busy: command !== undefined }
    clearTimeout(later)
    if (next.busy) later = setTimeout(checkSoon, BUSY_POLL_MS)
    if (next.name === current.name && next.busy === current.busy) return
    current = next
    onChange(next)
  }

  function checkSoon(): void {
    if (!stopped) soon ??= setTimeout(look, SETTLE_MS)
  }

  return {
    checkSoon,
    titled(text: string): void {
      title = text
    },
    /** The title that a prompt set does not describe the command that is entered at it. */
    entered(): void {
      if (!current.busy && process.platform !== 'win32') title = ''
    },
    stop(): void {
      stopped = true
      clearTimeout(soon)
      clearTimeout(later)
    },
  }
}
