import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { HookChannel } from '#adapters/definition.ts'
import type { Refusal } from '#core/sandbox/refusal.ts'
import { siteAt } from '#core/sandbox/sites.ts'
import { type Bundle, vendoredFile } from '../../../system/bundle.ts'
import { isWithin } from '../../../system/files/folder.ts'
import type { Paths } from '../../../system/paths.ts'
import type { Environment } from '../../processes/environment.ts'
import { SANDBOX_VARIABLE } from '../../processes/process-list.ts'
import { accessTo, HOOK_PORT, type SandboxPlan, type SandboxTools } from '../../processes/sandbox/plan.ts'
import type { Destination, WriteAttempt } from '../../processes/sandbox/protocol.ts'
import type { Program } from '../terminals/restartable-terminal.ts'
import { writeConfinedHooks } from './confined-hooks.ts'
import { type Connections, isAmong } from './connections.ts'
import { listenForEnclosures } from './enclosures.ts'
import { refusalOfWrite, refusalsInOutput } from './file-refusals.ts'
import { watchGuardedFiles } from './guarded-files.ts'
import type { SharedPorts } from './shared-ports.ts'
import type { Survey } from './survey.ts'

/** One set of limits, under which any number of processes can start. */
export interface Sandbox {
  /** Where a relay gets the plan. */
  address: string
  /** How a hook inside reaches this channel. Call it before the process starts. */
  letIn(hook: HookChannel): HookChannel
  /** For a program that has no relay. */
  confine(program: Program): Program
  /** Gives the variables that make git run the hooks of this folder confined. */
  confineHooks(folder: string): Promise<Environment>
  /** Looks for refusals in what a process has printed. */
  readOutput(text: string): void
  /** The refusal that a write would meet, for a file that Signalbox writes on the agent's behalf. */
  refusalToWrite(path: string): Refusal | undefined
  /** Gives false once a file has changed outside in a way that only a new sandbox can follow. */
  isSound(): Promise<boolean>
  /** Gives false also if the sandbox no longer shows the home folder as it is. */
  prepareStep(): Promise<boolean>
  /** The guarded files that git could not bring up to date inside. */
  findStale(): Promise<string[]>
  /** Updates these from outside. The others are left as they are, and not found again. */
  settleStale(paths: string[]): Promise<void>
  /** Whether this port of the machine leads to a confined server of another workspace. */
  isOthersPort(port: number): boolean
  /** Whether it has written a file since this time that would end with it. */
  hasTemporaryFiles(since: number): Promise<boolean>
  close(): Promise<void>
}

export interface SandboxCallbacks {
  connections: Connections
  hasRule(site: string): boolean
  isAtWork(): boolean
  refused(refusal: Refusal): void
  warn(text: string): void
}

interface SandboxNeeds {
  paths: Paths
  bundle: Bundle
  ports: SharedPorts
  tools: SandboxTools | undefined
}

export async function openSandbox(survey: Survey, needs: SandboxNeeds, session: SandboxCallbacks): Promise<Sandbox> {
  const { paths, bundle, ports, tools } = needs
  const { layout, workspace, home, stale, sites, needlessSites, needlessAtStart, housekeeping } = survey
  const surroundings = { layout, workspace, home: paths.home }
  const hookFolders: string[] = []
  let hasStepped = false

  function reportWrite(attempt: WriteAttempt): void {
    const refusal = refusalOfWrite(attempt, surroundings)
    if (refusal) session.refused(refusal)
  }

  const guarded = await watchGuardedFiles(layout.files, survey.fragile, paths.data, (path, kept) => {
    stale.suspect()
    reportWrite({ path, makesFolder: false, isRefused: true })
    session.warn(`A confined process made ${path}, which would later run outside the sandbox. It was moved to ${kept}.`)
  })

  function wrote(attempt: WriteAttempt): void {
    guarded.noteWrite(attempt.path)
    if (isWithin(workspace, attempt.path)) stale.suspect()
    const isHousekeeping = housekeeping.some((part) => attempt.path.includes(part))
    if (attempt.isRefused && !isHousekeeping && !guarded.lacksGuard(attempt.path)) reportWrite(attempt)
  }

  async function mayConnect({ host, port }: Destination, gone: AbortSignal): Promise<boolean> {
    const site = siteAt(host, port)
    const isOwnServer = site === `localhost:${port}` && ports.ownerOf(port) === workspace
    if (isOwnServer || isAmong(sites, site)) return true
    const isNeedless = isAmong(needlessSites, site) || (!hasStepped && isAmong(needlessAtStart, site))
    if (isNeedless) return session.hasRule(site)
    return session.connections.mayReach(site, gone)
  }

  const plan: SandboxPlan = {
    files: layout.files,
    home,
    watchedNames: guarded.names,
    withheldVariables: survey.withheldVariables,
    tools,
    insideScript: join(bundle.resources, 'sandbox', 'inside.sh'),
    javaAgent: vendoredFile(bundle, 'srt-proxy-agent.jar'),
  }
  const isNamed = (port: number) => isAmong(sites, `localhost:${port}`) || session.hasRule(`localhost:${port}`)
  const listener = await listenForEnclosures({
    plan,
    wrote,
    flooded: guarded.noteFlood,
    mayConnect,
    isAtWork: session.isAtWork,
    workspace,
    ports,
    isNamed,
  })

  function confine({ executable, env }: Program): Program {
    return {
      executable: { file: process.execPath, args: [bundle.script('confine'), executable.file, ...executable.args] },
      env: { ...env, ELECTRON_RUN_AS_NODE: '1', [SANDBOX_VARIABLE]: listener.address },
    }
  }

  return {
    confine,
    address: listener.address,

    isSound: guarded.check,
    hasTemporaryFiles: listener.hasTemporaryFiles,
    isOthersPort: (port) => ![undefined, workspace].includes(ports.ownerOf(port)),

    async prepareStep() {
      hasStepped = true
      // The step may call a server that has only just come up.
      const [isSound, isCurrent] = await Promise.all([guarded.check(), home?.isCurrent() ?? true, listener.joinPorts()])
      return isSound && isCurrent
    },

    findStale: () => stale.find(guarded.check),
    settleStale: (paths) => guarded.settle().then(() => stale.update(paths)),

    letIn(hook) {
      plan.hookSocket = hook.address
      return tools ? { ...hook, address: String(HOOK_PORT) } : hook
    },

    async confineHooks(folder) {
      const confined = await writeConfinedHooks(folder, confine)
      hookFolders.push(confined)
      return { GIT_CONFIG_VALUE_0: confined }
    },

    readOutput(text) {
      for (const refusal of refusalsInOutput(text, surroundings)) session.refused(refusal)
    },

    refusalToWrite(path) {
      if (isWithin(workspace, path) && accessTo(layout.files, path) === 'writable') return undefined
      return refusalOfWrite({ path, makesFolder: false, isRefused: true }, surroundings)
    },

    async close() {
      await listener.close()
      await guarded.settle()
      await Promise.all(hookFolders.map((folder) => rm(folder, { recursive: true, force: true })))
    },
  }
}
