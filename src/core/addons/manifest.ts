import { z } from 'zod'
import { CAPABILITIES } from '../capabilities.ts'
import { anyCaseEnum, anyCaseObject, flag, mustBe, PLAINLY, text } from '../fields.ts'
import { fail, ok, type Result } from '../result.ts'
import { agentType, command, lineOptions, PROTOCOLS, sandboxNeeds } from '../settings.ts'

const API_VERSION = 1
/** The major version of the UI parser contract of Paperclip and SLAW. */
const PARSER_CONTRACT = 1
/** Each agent is looked for on every start. */
const MAX_AGENTS = 50
const MAX_ID_CHARS = 64
const NO_ID = 'this field is missing. Add one, such as "id": "acme.my-addon"'

/** It names a folder and is part of a URL. Windows drops a final dot. */
export const addonId = z
  .string({ error: (issue) => (issue.input === undefined ? NO_ID : PLAINLY.error(issue)) })
  .trim()
  .max(MAX_ID_CHARS)
  .regex(/^[a-z\d](?:[\w.-]*[\w-])?$/i, 'an id is letters and digits, with “_”, “.” and “-” between them')

const label = text.trim().min(1).max(200)
/** It is only shown, so a number will do, and a blank one is none. */
const caption = z
  .preprocess((value) => {
    if (value === null || value === undefined) return undefined
    if (typeof value === 'object') return value
    return String(value).trim() || undefined
  }, label.optional())
  .optional()
/** A backslash is a slash, so that a manifest written on Windows works everywhere. */
const file = text
  .trim()
  .min(1)
  .transform((path) => path.replaceAll('\\', '/'))

const IN_PROJECT = 'it is a path inside a project, such as ".acme"'
/** It is compared as text, so `./.acme/` becomes `.acme`. */
const configFile = file
  .refine((path) => !/^[/~]|^\w:|(^|\/)\.\.(\/|$)/.test(path), IN_PROJECT)
  .transform((path) =>
    path
      .split('/')
      .filter((part) => part !== '' && part !== '.')
      .join('/'),
  )
  .refine((path) => path !== '', IN_PROJECT)

const agent = anyCaseObject({
  type: text.trim().pipe(agentType),
  name: caption,
  command: command.optional(),
  protocol: anyCaseEnum([...PROTOCOLS, 'adapter', 'terminal']).default('lines'),
  capabilities: z.array(anyCaseEnum(CAPABILITIES), PLAINLY).optional(),
  uiParser: file.optional(),
  adapter: file.optional(),
  configFiles: z.array(configFile, PLAINLY).optional(),
  artifacts: flag.optional(),
  ...lineOptions,
  ...sandboxNeeds,
})
  .refine((entry) => (entry.protocol === 'adapter') === Boolean(entry.adapter), {
    path: ['adapter'],
    error: 'an adapter’s file and "protocol": "adapter" go together',
  })
  .refine((entry) => !(entry.adapter && entry.uiParser), {
    path: ['uiParser'],
    error: 'an adapter shows its own entries, so it needs a command and no parser',
  })
  .refine((entry) => !entry.framing || (entry.command && entry.protocol === 'lines'), {
    path: ['framing'],
    error: 'only an agent with a command, and the protocol lines, has a framing',
  })
  .refine((entry) => !entry.turns || (entry.command && entry.protocol === 'lines' && entry.uiParser), {
    path: ['turns'],
    error: 'it is for an agent with a command, the protocol lines, and a uiParser that ends its turns',
  })
  .refine((entry) => entry.command || entry.uiParser, {
    path: ['command'],
    error: 'an agent needs a command, or a uiParser for an agent that exists',
  })
  .refine((entry) => !(entry.protocol === 'terminal' && entry.uiParser), {
    path: ['uiParser'],
    error: 'a terminal agent has no transcript to parse',
  })
  .refine((entry) => !entry.artifacts || (entry.command && entry.protocol !== 'terminal' && !entry.adapter), {
    path: ['artifacts'],
    error: 'only an agent with a command, and the protocol lines or acp, can have artifacts',
  })
export type ManifestAgent = z.infer<typeof agent>

const apiVersion = z.unknown().refine(
  (version) =>
    String(version)
      .trim()
      .replace(/(\.0)+$/, '') === String(API_VERSION),
  {
    error: ({ input }) =>
      `this Signalbox knows version ${API_VERSION}, not ${JSON.stringify(input)}. Update Signalbox or the addon`,
  },
)

/** For people and editors to read. */
const remark = z.unknown().optional()

export const manifest = anyCaseObject({
  id: addonId,
  name: caption,
  version: caption,
  apiVersion: apiVersion.optional(),
  renderer: file.optional(),
  agents: z.array(agent, PLAINLY).max(MAX_AGENTS).default([]),
  $schema: remark,
  description: remark,
  author: remark,
  license: remark,
  homepage: remark,
})

/** The nearest id to a name: `@acme/my adapter` gives `acme.my-adapter`. */
export function idFrom(name: string): string {
  const spelled = name.replaceAll('/', '.').replace(/[^\w.-]+/g, '-')
  return spelled
    .replace(/^[_.-]+/, '')
    .slice(0, MAX_ID_CHARS)
    .replace(/\.+$/, '')
}

const contractVersion = z.union([z.string(), z.number()], mustBe('a version, such as "1.0.0"'))
const contract = z.object({ adapterUiParser: contractVersion.optional() }, PLAINLY).optional()

/** The package.json of a Paperclip or SLAW adapter. */
export const adapterPackage = z.object(
  {
    name: label.refine(idFrom, 'a name needs a letter or a digit'),
    version: label.optional(),
    exports: z.unknown().optional(),
    paperclip: contract,
    slaw: contract,
  },
  PLAINLY,
)

function exported(from: unknown, key: string): unknown {
  return typeof from === 'object' && from !== null ? Reflect.get(from, key) : undefined
}

function fileOf(target: unknown): string | undefined {
  if (target === undefined || typeof target === 'string') return target
  return fileOf(exported(target, 'import') ?? exported(target, 'default'))
}

export const PARSER_EXPORT = 'exports["./ui-parser"]'

/** Where an adapter package keeps its parser. The error names the field. */
export function parserOfPackage(found: z.infer<typeof adapterPackage>): Result<string> {
  for (const product of ['paperclip', 'slaw'] as const) {
    const version = found[product]?.adapterUiParser
    if (version !== undefined && Number.parseInt(String(version), 10) !== PARSER_CONTRACT) {
      return fail(`${product}.adapterUiParser: this Signalbox knows version ${PARSER_CONTRACT}, not ${version}`)
    }
  }
  const path = fileOf(exported(found.exports, './ui-parser'))
  return path ? ok(path) : fail(`${PARSER_EXPORT} is missing, and there is no addon.json. An addon needs one of them`)
}
