import { chordOn } from './keys.ts'

export interface Command {
  title: string
  /** `Mod` is Ctrl, or Cmd on macOS. */
  keys?: string
  menu?: 'File' | 'View' | 'Go' | 'Help'
}

const TABLE = {
  newSession: { title: 'New session', keys: 'Mod+N', menu: 'File' },
  newWindow: { title: 'New window', keys: 'Mod+Shift+N', menu: 'File' },
  importHistory: { title: 'Import past sessions', menu: 'File' },
  exportMarkdown: { title: 'Export this session as Markdown', menu: 'File' },
  exportJson: { title: 'Export this session as JSON', menu: 'File' },
  settings: { title: 'Settings', keys: 'Mod+,', menu: 'File' },
  palette: { title: 'Search commands and sessions', keys: 'Mod+K', menu: 'Go' },
  inbox: { title: 'Inbox', keys: 'Mod+I', menu: 'Go' },
  search: { title: 'Search every session', keys: 'Mod+Shift+F', menu: 'Go' },
  find: { title: 'Find in this session', keys: 'Mod+F', menu: 'Go' },
  board: { title: 'Board', keys: 'Mod+Shift+B', menu: 'Go' },
  workstreams: { title: 'Workstreams: run specs', menu: 'Go' },
  nextWaiting: { title: 'Next session that needs me', keys: 'Mod+E', menu: 'Go' },
  lastSession: { title: 'Last session', keys: 'Ctrl+Tab', menu: 'Go' },
  project: { title: 'Project settings' },
  usage: { title: 'Usage and limits', menu: 'Go' },
  addons: { title: 'Addons', menu: 'Go' },
  agentSettings: { title: 'Settings: Agents' },
  accountSettings: { title: 'Settings: Accounts' },
  permissionSettings: { title: 'Settings: Permissions' },
  builderSettings: { title: 'Settings: Builder' },
  storageSettings: { title: 'Settings: Storage' },
  sidebar: { title: 'Show or hide the sidebar', keys: 'Mod+B', menu: 'View' },
  terminal: { title: 'Enter or leave the terminal', keys: 'Ctrl+`', menu: 'View' },
  newTerminal: { title: 'New terminal', keys: 'Ctrl+Shift+`', menu: 'View' },
  dock: { title: 'Show or hide the terminals' },
  restartTerminal: { title: 'Restart this terminal' },
  stopTerminal: { title: 'Stop this terminal' },
  closeTerminal: { title: 'Close this terminal' },
  run: { title: 'Run the project, or run it again', keys: 'Mod+Shift+R', menu: 'Go' },
  stopRun: { title: 'Stop running the project' },
  preview: { title: 'Show the preview', keys: 'Mod+Shift+P', menu: 'Go' },
  previewReload: { title: 'Preview: reload the page' },
  previewBack: { title: 'Preview: go back' },
  previewErrors: { title: 'Preview: add its errors to the message' },
  previewScreenshot: { title: 'Preview: add a screenshot to the message' },
  previewElement: { title: 'Preview: pick an element for the message' },
  transcript: { title: 'Show the transcript' },
  raw: { title: 'Show the raw log' },
  handOver: { title: 'Continue in the agent’s own terminal' },
  takeBack: { title: 'Take back from the terminal' },
  split: { title: 'Split the window, or join it again', keys: 'Mod+\\', menu: 'View' },
  otherPane: { title: 'Go to the other pane', keys: 'F6' },
  moveToWindow: { title: 'Move this session to a new window' },
  moveToHost: { title: 'Move this task to another host…' },
  continueWith: { title: 'Go on with another agent or account…' },
  waitForReset: { title: 'Wait for the limit to reset, and go on then' },
  pin: { title: 'Pin or unpin this session' },
  rename: { title: 'Rename this session…' },
  fork: { title: 'Fork this session' },
  archive: { title: 'Archive or restore this session' },
  delete: { title: 'Delete this session…' },
  allow: { title: 'Allow the request', keys: 'Mod+Shift+Y' },
  alwaysAllow: { title: 'Always allow the request here' },
  deny: { title: 'Deny the request', keys: 'Mod+Shift+D' },
  update: { title: 'Update from the base branch' },
  finish: { title: 'Finish: merge, then clean up', keys: 'Mod+Shift+M' },
  publish: { title: 'Push, or create a pull request…', keys: 'Mod+Shift+U' },
  fixChecks: { title: 'Put the failed checks in the composer' },
  answerReview: { title: 'Put the unresolved threads in the composer' },
  retry: { title: 'Retry this workstream' },
  approve: { title: 'Approve and merge this workstream' },
  discard: { title: 'Discard this worktree…' },
  addAttempt: { title: 'Add an attempt by another agent or model', keys: 'Mod+Shift+A' },
  compareAttempts: { title: 'Compare the attempts' },
  restoreAttempts: { title: 'Bring back the discarded attempts' },
  stop: { title: 'Stop the turn', keys: 'Esc' },
  rewind: { title: 'Rewind the last turn…' },
  model: { title: 'Choose the model…' },
  effort: { title: 'Choose the effort…' },
  mode: { title: 'Choose the mode…' },
  review: { title: 'Review the changes', keys: 'Mod+Shift+G', menu: 'Go' },
  nextFile: { title: 'Next file of the review', keys: 'Mod+J' },
  previousFile: { title: 'Previous file of the review', keys: 'Mod+Shift+J' },
  markViewed: { title: 'Mark this file as viewed', keys: 'Mod+Shift+K' },
  revertFile: { title: 'Revert this file of the review…' },
  nextScope: { title: 'Next scope of the review' },
  diffLayout: { title: 'Show the review unified or side by side' },
  sendComments: { title: 'Send the review’s comments', keys: 'Mod+Shift+S' },
  askForReview: { title: 'Ask another agent for a review…' },
  commit: { title: 'Commit…', keys: 'Mod+Shift+O' },
  files: { title: 'Show the files', keys: 'Mod+Shift+E' },
  openFile: { title: 'Open a file…', keys: 'Mod+P', menu: 'Go' },
  saveFile: { title: 'Save this file', keys: 'Mod+S' },
  darkTheme: { title: 'Theme: Dark' },
  lightTheme: { title: 'Theme: Light' },
  systemTheme: { title: 'Theme: Follow the system' },
  shortcuts: { title: 'Keyboard shortcuts', keys: 'Mod+/', menu: 'Help' },
} satisfies Record<string, Command>

export type CommandId = keyof typeof TABLE

/** What each command does at some moment. One that does not apply has no action. */
export type Actions = Partial<Record<CommandId, () => void>>

/** The one table behind the shortcuts, the palette, the list of shortcuts and the native menus. */
export const COMMANDS = Object.entries(TABLE).map(([id, command]): Command & { id: CommandId } => ({
  id: id as CommandId,
  ...command,
}))

/** By command, the keys that the user has given it. An empty text is none. */
export type OwnKeys = Partial<Record<string, string>>

/** The commands with the user's keys. One whose own keys the user has given to another has none. */
export function commandsWith(own: OwnKeys = {}, isMac: boolean): typeof COMMANDS {
  const taken = new Set(Object.values(own).map((keys = '') => chordOn(keys, isMac)))
  return COMMANDS.map((command) => {
    const usual = command.keys && !taken.has(chordOn(command.keys, isMac)) ? command.keys : undefined
    const keys = own[command.id] ?? usual
    return { ...command, keys: keys ? chordOn(keys, isMac) : undefined }
  })
}
