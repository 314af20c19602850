import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { BUILDER, DEFAULT_CONTEXT_TOKENS } from '#core/builder.ts'
import type { BuilderStatus } from '#core/contract/builder.ts'
import { fail, ok, type Result } from '#core/result.ts'
import type { Failure } from '#core/session/failure.ts'
import type { SessionView } from '#core/session/session.ts'
import { createSignal } from '#core/signal.ts'
import type { Paths } from '../../../system/paths.ts'
import type { SettingsFile } from '../../../system/settings/settings-file.ts'
import type { Environment } from '../../processes/environment.ts'
import type { LocatedAgent } from '../catalog.ts'
import { findAddress } from './address.ts'
import { createKeys, type FindKeychain, readKey } from './keys.ts'
import { conversationFile, SETUP_VARIABLE, type Setup } from './setup.ts'

/** What the builder asks of the host's sessions. */
interface FollowedSessions {
  list(): SessionView[]
  onChange(listener: (view: SessionView) => void): unknown
  onRemove(listener: (id: string) => void): unknown
  rest(id: string): void
}

export interface Builder {
  /** The server, key and model that the builder would use in this environment. */
  setupIn(env: Environment): Promise<Result<Setup>>
  /** The set-up is added at the launch alone, so that no command of the session inherits the key. */
  prepareLaunch(agent: LocatedAgent): Promise<Result<LocatedAgent, Failure>>
  /** The names of the variables that hold the builder's key. Empty for any other agent. */
  secretVariables(agent: string, env: Environment): Promise<string[]>
  status(env: Environment): Promise<BuilderStatus>
  /** Saves the key of the current server, or forgets it with `null`. */
  setKey(key: string | null, env: Environment): Promise<Result<void>>
  /** Ends a process whose set-up is out of date once it rests, and deletes a conversation with its session. */
  followSessions(sessions: FollowedSessions): void
}

/** The host's side of the builder agent: what its process is started with, and what it leaves behind. */
export function createBuilder(paths: Paths, settings: SettingsFile, findKeychain: FindKeychain): Builder {
  const keys = createKeys(join(paths.data, 'builder', 'keys.json'), findKeychain)
  const conversations = join(paths.data, 'builder', 'conversations')
  const changed = createSignal()
  const addressIn = (env: Environment) => findAddress(settings.current().builder, env)

  let configured = JSON.stringify(settings.current().builder)
  settings.onChange(() => {
    const before = configured
    configured = JSON.stringify(settings.current().builder)
    if (configured !== before) changed.emit()
  })

  async function setupIn(env: Environment): Promise<Result<Setup>> {
    const address = addressIn(env)
    if (!address.ok) return address
    const key = await keys.find(address.value, env)
    if (!key.ok) return key
    const { model, contextTokens = DEFAULT_CONTEXT_TOKENS } = settings.current().builder ?? {}
    const certificates = env.NODE_EXTRA_CA_CERTS
    return ok({ address: address.value, key: key.value, certificates, model, contextTokens, conversations })
  }

  return {
    setupIn,

    async prepareLaunch(agent: LocatedAgent): Promise<Result<LocatedAgent, Failure>> {
      if (agent.adapter.id !== BUILDER) return ok(agent)
      const setup = await setupIn(agent.environment())
      if (!setup.ok) return fail({ kind: 'not-found', message: setup.error })
      const launch = () => ({ args: [], env: { [SETUP_VARIABLE]: JSON.stringify(setup.value) } })
      return ok({ ...agent, adapter: { ...agent.adapter, launch } })
    },

    async secretVariables(agent: string, env: Environment): Promise<string[]> {
      if (agent !== BUILDER) return []
      const setup = await setupIn({ ...env, ...settings.current().agents[BUILDER]?.env })
      const key = setup.ok ? setup.value.key : undefined
      if (key === undefined) return []
      return Object.keys(env).filter((name) => {
        const held = readKey(env[name] ?? '')
        return held.ok && held.value === key
      })
    },

    async status(env: Environment): Promise<BuilderStatus> {
      const address = addressIn(env)
      if (!address.ok) return { keySaved: false }
      const { sealed, variable } = await keys.sourceOf(address.value, env)
      return { address: address.value, keyVariable: variable, keySaved: sealed !== undefined }
    },

    async setKey(key: string | null, env: Environment): Promise<Result<void>> {
      const address = addressIn(env)
      if (!address.ok) return address
      const saved = await (key === null ? keys.forget(address.value) : keys.save(address.value, key))
      if (saved.ok) changed.emit()
      return saved
    },

    followSessions(sessions: FollowedSessions): void {
      const nativeIds = new Map<string, string>()
      const outdated = new Set<string>()

      function look({ id, agent, nativeId, status }: SessionView): void {
        if (agent === BUILDER && nativeId) nativeIds.set(id, nativeId)
        if ((status !== 'idle' && status !== 'failed') || !outdated.delete(id)) return
        sessions.rest(id)
      }

      sessions.list().forEach(look)
      sessions.onChange(look)
      changed.subscribe(() => {
        for (const view of sessions.list().filter(({ agent }) => agent === BUILDER)) {
          outdated.add(view.id)
          look(view)
        }
      })
      sessions.onRemove((id) => {
        const nativeId = nativeIds.get(id)
        nativeIds.delete(id)
        if (nativeId) rm(conversationFile(conversations, nativeId), { force: true }).catch(console.error)
      })
    },
  }
}
