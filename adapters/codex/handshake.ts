import { z } from 'zod'
import { fail, ok, type Result } from '#core/result.ts'
import type { Failure } from '#core/session/failure.ts'
import { startDeadline } from '../deadline.ts'
import type { DriverContext, RunOptions } from '../definition.ts'
import { listOf, maybeText } from '../lenient.ts'
import { refusalIn, SILENT, UNCHECKABLE } from './errors.ts'
import { type HookStates, hookStatesFor } from './hook-setup.ts'
import { READ_ONLY_SANDBOX, threadSettings } from './launch.ts'
import type { Link } from './link.ts'
import { openedThread } from './messages.ts'
import { readUserConfig, type UserConfig } from './user-config.ts'

/** Codex answers within seconds, once the MCP servers that it requires have started. */
const HANDSHAKE_DEADLINE_MS = 120_000
/** Ends a list whose cursors go round. */
const MAX_MODEL_PAGES = 100

const GREETING = {
  clientInfo: { name: 'signalbox', title: 'Signalbox', version: '1' },
  capabilities: {
    // Without it, an approval leaves out the extra permissions that it would grant.
    experimentalApi: true,
    // After every step, these repeat the whole turn's diff, and what the hook has already said.
    optOutNotificationMethods: ['turn/diff/updated', 'hook/started', 'hook/completed'],
  },
}

const NO_SANDBOX =
  "Codex's sandbox cannot start here, as in most containers, so commands run without it. Signalbox still checks each one."

const NO_SANDBOX_CONFINED =
  "Codex's sandbox cannot start here, as in most containers, and your Codex settings require it. Commands will fail unless you let them leave it."

const CANNOT_NEST =
  "Your Codex settings need Codex's own sandbox, which cannot start inside Signalbox's. Commands will fail unless you let them leave it, or set “sandbox” to “never” for this project."

const needsOwnSandbox = (user: UserConfig) => user.isReadOnly || user.profile !== undefined

function warningWithoutSandbox(user: UserConfig, confined: boolean): string | undefined {
  if (!confined) return user.isConfined ? NO_SANDBOX_CONFINED : NO_SANDBOX
  return needsOwnSandbox(user) ? CANNOT_NEST : undefined
}

const onLinux = z.object({ platformOs: z.literal('linux') })
const brokenSandbox = z.object({ exitCode: z.number().positive(), stderr: z.string().includes('bwrap') })
const storedThread = z.object({ thread: z.object({ modelProvider: z.string() }) })
const modelList = z.object({
  data: listOf(
    z.object({
      model: z.string(),
      displayName: maybeText,
      description: maybeText,
      supportedReasoningEfforts: listOf(z.object({ reasoningEffort: z.string() })),
    }),
  ),
  nextCursor: maybeText,
})

export interface Conversation {
  threadId: string
  /** What the user's configuration chooses. */
  defaultModel: string
  effort: string | undefined
  hasSandbox: boolean
  confined: boolean
  user: UserConfig
}

/**
 * Returns the function that opens the conversation. It may be called again after it has failed, or for a `fresh` one.
 */
export function createHandshake(link: Link, emit: DriverContext['emit'], options: RunOptions) {
  const { folder, resume, forkAt, confined = false } = options
  /** Known once Codex has been greeted, which it allows only once. */
  let hasSandbox: Promise<boolean> | undefined

  async function need(method: string, params: object): Promise<Result<unknown, Failure>> {
    const reply = await link.request(method, params)
    const refusal = refusalIn(method, reply)
    return refusal ? fail(refusal) : ok(reply.ok ? reply.value : undefined)
  }

  async function read<Value>(method: string, params: object, schema: z.ZodType<Value>): Promise<Value | undefined> {
    const reply = await link.request(method, params)
    return reply.ok ? schema.safeParse(reply.value).data : undefined
  }

  async function trySandbox(): Promise<boolean> {
    if (confined) return false
    const trial = { command: ['/bin/sh', '-c', ':'], cwd: folder, sandboxPolicy: READ_ONLY_SANDBOX }
    return (await read('command/exec', trial, brokenSandbox)) === undefined
  }

  async function listModels(): Promise<void> {
    const listed: z.infer<typeof modelList>['data'] = []
    let cursor: string | undefined
    for (let pages = 0; pages < MAX_MODEL_PAGES; pages++) {
      const page = await read('model/list', { cursor }, modelList)
      listed.push(...(page?.data ?? []))
      if (!page?.nextCursor || page.nextCursor === cursor) break
      cursor = page.nextCursor
    }
    const models = listed.map(({ model, displayName, description, supportedReasoningEfforts: levels }) => ({
      id: model,
      name: displayName ?? model,
      description,
      ...(levels.length > 0 && { efforts: levels.map(({ reasoningEffort }) => reasoningEffort) }),
    }))
    if (models.length > 0) emit({ type: 'models', models })
  }

  async function openThread(
    fresh: boolean,
    user: UserConfig,
    hookStates: HookStates,
  ): Promise<Result<unknown, Failure>> {
    const usual = threadSettings(folder, user, hookStates)
    if (fresh || resume === undefined) return need('thread/start', usual)
    // Unless its provider is named, a thread comes back with its last model, and the default would never be known.
    const stored = await read('thread/read', { threadId: resume }, storedThread)
    const settings = { ...usual, ...stored?.thread, threadId: resume, excludeTurns: true }
    return forkAt ? need('thread/fork', { ...settings, lastTurnId: forkAt }) : need('thread/resume', settings)
  }

  async function open(fresh: boolean): Promise<Result<Conversation, Failure>> {
    if (!hasSandbox) {
      const greeted = await need('initialize', GREETING)
      if (!greeted.ok) return greeted
      link.notify('initialized')
      hasSandbox = onLinux.safeParse(greeted.value).success ? trySandbox() : Promise.resolve(true)
      void listModels()
    }
    const account = await need('account/read', {})
    if (!account.ok) return account
    const config = await need('config/read', { cwd: folder, includeLayers: true })
    if (!config.ok) return config
    const configured = readUserConfig(config.value)
    // Signalbox's sandbox is the limit that the user's `workspace-write` asks for, and no step can leave it.
    const user =
      configured && confined && !needsOwnSandbox(configured) ? { ...configured, isConfined: false } : configured
    const hookStates =
      user && hookStatesFor(await read('hooks/list', { cwds: [folder] }, z.unknown()), user.hasHooksOff)
    if (!user || !hookStates) {
      emit({ type: 'notice', level: 'error', text: UNCHECKABLE.message })
      return fail(UNCHECKABLE)
    }
    const opened = await openThread(fresh, user, hookStates)
    if (!opened.ok) return opened
    const { thread, model, reasoningEffort } = openedThread.parse(opened.value)
    if (model) emit({ type: 'model-in-use', model })
    const conversation = { threadId: thread.id, defaultModel: model, effort: reasoningEffort, user, confined }
    if (await hasSandbox) return ok({ ...conversation, hasSandbox: true })
    const warning = warningWithoutSandbox(user, confined)
    if (warning && !fresh) emit({ type: 'notice', level: 'warning', text: warning })
    return ok({ ...conversation, hasSandbox: false })
  }

  function giveUp(): void {
    emit({ type: 'notice', level: 'error', text: SILENT.message })
    emit({ type: 'failed', failure: SILENT, fatal: true })
  }

  return (fresh = false) => {
    const callOff = startDeadline(HANDSHAKE_DEADLINE_MS, giveUp)
    return open(fresh).finally(callOff)
  }
}
