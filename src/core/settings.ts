import { z } from 'zod'
import { isAccountName } from './accounts/account.ts'
import { MAX_CONTEXT_TOKENS, MIN_CONTEXT_TOKENS } from './builder.ts'
import { splitWords } from './command-words.ts'
import { COMMANDS } from './commands.ts'
import { MAX_IDLE_MINUTES } from './contract/limits.ts'
import { anyCaseEnum, anyCaseObject, flag, mustBe, PLAINLY, text } from './fields.ts'
import { framing } from './framing.ts'
import { isHostName } from './hosts.ts'
import { parseChord } from './keys.ts'
import { ok } from './result.ts'
import { SANDBOX_CHOICES } from './sandbox/choice.ts'
import { siteOfAddress } from './sandbox/sites.ts'

export const THEMES = ['system', 'dark', 'light'] as const
export const FILE_PLACES = ['viewer', 'editor'] as const
export const PROTOCOLS = ['lines', 'acp'] as const

function splitIfText(value: unknown, context: z.RefinementCtx): unknown {
  if (typeof value !== 'string') return value
  const split = splitWords(value)
  if (!split.ok) context.addIssue({ code: 'custom', message: split.error })
  return split.ok ? split.value : z.NEVER
}

const words = z.preprocess(splitIfText, z.array(text, mustBe('text in quotes or a list of words')))

export const command = words.refine(([program]) => Boolean(program), 'a command needs a program')

export const agentType = text.regex(/^[\w.-]{1,64}$/, 'an agent’s type is letters, digits, “_”, “.” and “-”')

const variable = z.union([z.string(), z.number(), z.boolean()], mustBe('text in quotes')).transform(String)

const stateFolder = text.trim().regex(/^~?\/./, 'a state folder starts with “~/” or “/”')
const modelHost = text
  .trim()
  .toLowerCase()
  .transform((typed) => siteOfAddress(typed) ?? typed)
  .pipe(z.string().regex(/^(\*\.)?[\w.-]+(:\d+)?$/, 'a host looks like “api.example.com” or “localhost:11434”'))

/** What an agent's own program needs in the sandbox: where it keeps its state, and where its model is. */
export const sandboxNeeds = {
  stateFolders: z.array(stateFolder, PLAINLY).optional(),
  modelHosts: z.array(modelHost, PLAINLY).optional(),
}

/** How a line agent takes a message, and whether its parser ends every turn. */
export const lineOptions = { framing: framing.optional(), turns: flag.optional() }

/** Adjusts a built-in agent or, with a `command`, defines a new one. */
export const agentSettings = anyCaseObject({
  name: text.trim().min(1).optional(),
  command: command.optional(),
  protocol: anyCaseEnum(PROTOCOLS).optional(),
  ...lineOptions,
  /** The artifacts in its output are carried out. */
  artifacts: flag.optional(),
  /** The program, when it is not on the PATH. */
  path: text.trim().min(1).optional(),
  /** They go before the arguments that Signalbox adds. */
  args: words.optional(),
  env: z.record(text, variable, PLAINLY).optional(),
  ...sandboxNeeds,
})
export type AgentSettings = z.infer<typeof agentSettings>

const addonSettings = anyCaseObject({
  enabled: flag.optional(),
  /** The user knows that its window code is there. */
  acknowledged: flag.optional(),
  /** The user knows of these agents of it, which have an adapter or replace a built-in one. */
  acknowledgedAgents: z.array(text, PLAINLY).optional(),
  /** For an adapter package: the agent whose output it parses, or the command of a new one. */
  for: agentType.optional(),
  command: command.optional(),
})
export type AddonSettings = z.infer<typeof addonSettings>

/** A key of settings that is left blank is not set. */
const blankable = text
  .trim()
  .max(2000)
  .transform((value) => value || undefined)

export const builderSettings = anyCaseObject({
  address: blankable.optional(),
  model: blankable.optional(),
  /** How much the model takes in, its answer included. */
  contextTokens: z.coerce.number(PLAINLY).int().min(MIN_CONTEXT_TOKENS).max(MAX_CONTEXT_TOKENS).optional(),
})
export type BuilderSettings = z.infer<typeof builderSettings>

export const hostName = text.refine(
  isHostName,
  'a host’s name is up to 40 letters, digits, “_”, “.” and “-”, and is not “local”',
)

/** How to reach a host on another machine. */
const hostSettings = anyCaseObject({
  /** What follows `ssh` on a command line. */
  ssh: words.refine((all) => all.some(Boolean), 'it must name a machine, as in me@devbox').optional(),
  /** Runs the words that are put after it on that machine, and passes stdio on. */
  command: command.optional(),
}).refine(({ ssh, command }) => !ssh !== !command, 'a host needs either “ssh” or “command”')
export type HostSettings = z.infer<typeof hostSettings>

const accountName = text.refine(
  isAccountName,
  'an account’s name is up to 64 letters, digits, “_”, “.”, “@”, “+” and “-”, and is not “default”',
)

/** A second sign-in of an agent. */
const accountSettings = anyCaseObject({
  agent: agentType.toLowerCase(),
  folder: text.trim().regex(/^(~?[\\/]|[a-z]:[\\/])./i, 'an account’s folder starts with “~/” or “/”'),
  /** It gets the settings, rules, skills and MCP servers of the agent's default account. */
  share: flag.optional(),
})
export type AccountSettings = z.infer<typeof accountSettings>

/** An empty text leaves the command without keys. */
const chord = text.transform((typed, context) => {
  const parsed = typed.trim() === '' ? ok('') : parseChord(typed)
  if (!parsed.ok) context.addIssue({ code: 'custom', message: parsed.error })
  return parsed.ok ? parsed.value : z.NEVER
})

const keys = anyCaseObject(Object.fromEntries(COMMANDS.map(({ id }) => [id, chord.optional()]))).superRefine(
  (bound, context) => {
    const owners = new Map<string, string>()
    for (const [id, keys] of Object.entries(bound)) {
      if (!keys) continue
      const owner = owners.get(keys)
      if (owner) context.addIssue({ code: 'custom', path: [id], message: `“${owner}” has ${keys} too` })
      owners.set(keys, id)
    }
  },
)

export const settings = anyCaseObject({
  theme: anyCaseEnum(THEMES).default('system'),
  /** An agent with nothing to do exits after this long, and resumes with the next prompt. */
  idleMinutes: z.number(PLAINLY).positive().max(MAX_IDLE_MINUTES).default(10),
  /** When agents are confined. A project can differ. */
  sandbox: anyCaseEnum(SANDBOX_CHOICES).default('in-auto'),
  /** Terminals give their output to a screen reader. */
  screenReader: flag.default(false),
  /** Opens a file. `{file}` and `{line}` are filled in; without `{file}`, the path is added at the end. */
  editor: command.optional(),
  /** Where a path that is clicked opens. Without it: in the editor if one is named, and else in the viewer. */
  openFilesIn: anyCaseEnum(FILE_PLACES).optional(),
  agents: z.record(agentType, agentSettings, PLAINLY).default({}),
  accounts: z.record(accountName, accountSettings, PLAINLY).optional(),
  builder: builderSettings.optional(),
  hosts: z.record(hostName, hostSettings, PLAINLY).optional(),
  /** By command, the keys that take the place of its own. */
  keys: keys.optional(),
  addons: z.record(text, addonSettings, PLAINLY).default({}),
})
export type Settings = z.infer<typeof settings>
