import { demoAdapter } from '#adapters/demo/index.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { type SandboxChoice, wantsSandbox } from '#core/sandbox/choice.ts'
import type { Failure } from '#core/session/failure.ts'
import { COMMAND, type SessionRecord } from '#core/session/session.ts'
import type { Bundle } from '../../../system/bundle.ts'
import { realPathOf } from '../../../system/files/checkout.ts'
import { isWithin } from '../../../system/files/folder.ts'
import type { SettingsFile } from '../../../system/settings/settings-file.ts'
import type { SandboxTools } from '../../processes/sandbox/plan.ts'
import { checkSandbox } from '../../processes/sandbox/support.ts'
import type { Projects } from '../../projects/projects.ts'
import type { Rules } from '../rules.ts'
import { samplesFolderOf } from '../sample.ts'
import type { Sandbox, SandboxCallbacks } from './sandbox.ts'
import { createSharedPorts, type PublishedServer } from './shared-ports.ts'
import type { Occupant, SurveyNeeds } from './survey.ts'

type SessionFacts = Pick<SessionRecord, 'agent' | 'folder' | 'workspace' | 'mode'>

/** Decides which sessions are confined, and makes their sandboxes. */
export interface Sandboxes {
  /** By the settings and the mode alone, whether or not this machine can do it. */
  isWanted(session: SessionFacts): boolean
  /** Whether a process that starts now is confined. It fails where one should be, cannot be, and has no leave not to be. */
  decide(session: SessionFacts): Promise<Result<boolean, Failure>>
  /** Only after `decide` has said yes. */
  open(session: SessionFacts, occupant: Occupant, callbacks: SandboxCallbacks): Promise<Sandbox>
  /** A setting, a project or a rule has changed. */
  onChange(listener: () => void): () => void
  published(): PublishedServer[]
}

interface SandboxesNeeds extends SurveyNeeds {
  settings: SettingsFile
  projects: Projects
  rules: Rules
  bundle: Bundle
}

function cannotConfine(choice: SandboxChoice, reason: string): Failure {
  if (choice === 'always') {
    const message = `The setting “sandbox” is “always”, and the sandbox cannot work on this machine. ${reason}`
    return { kind: 'no-start', message }
  }
  const otherwise = 'To run unconfined, set “sandbox” to “never”, in settings.json or for this project.'
  return {
    kind: 'no-sandbox',
    message: `Auto runs in a sandbox, which cannot work on this machine. ${reason} ${otherwise}`,
  }
}

export function createSandboxes(needs: SandboxesNeeds): Sandboxes {
  const { settings, projects, rules, catalog, paths, bundle } = needs
  const ports = createSharedPorts()
  /** Only a success is kept, so that installing what was missing needs no restart. */
  let supported: { tools: SandboxTools | undefined } | undefined

  const projectOf = ({ workspace }: SessionFacts) => projects.recorded(projects.workspace(workspace).project)
  const choiceFor = (session: SessionFacts) => projectOf(session).sandbox ?? settings.current().sandbox

  /** The demo runs only what comes with Signalbox, and must work with nothing installed. */
  function isDemo(session: SessionFacts): boolean {
    const isScripted = session.agent === demoAdapter.id || session.agent === COMMAND
    return isScripted && isWithin(samplesFolderOf(realPathOf(paths.data)), projectOf(session).folder)
  }

  const isWanted = (session: SessionFacts) => wantsSandbox(choiceFor(session), session.mode)

  return {
    isWanted,
    published: ports.published,

    async decide(session) {
      if (!isWanted(session)) return ok(false)
      if (supported) return ok(true)
      const checked = await checkSandbox(await catalog.loginEnvironment(), bundle)
      if (checked.ok) {
        supported = { tools: checked.value }
        return ok(true)
      }
      const choice = choiceFor(session)
      const hasLeave = choice === 'in-auto' && projectOf(session).mayRunUnconfined
      return hasLeave || isDemo(session) ? ok(false) : fail(cannotConfine(choice, checked.error))
    },

    async open({ folder, workspace: top }, occupant, callbacks) {
      const [{ takeSurvey }, { openSandbox }] = await Promise.all([import('./survey.ts'), import('./sandbox.ts')])
      const workspace = projects.workspace(top)
      const survey = await takeSurvey(occupant, { workspace, folder, grants: rules.grantsOf(workspace.project) }, needs)
      return openSandbox(survey, { paths, bundle, ports, tools: supported?.tools }, callbacks)
    },

    onChange(listener) {
      const subscriptions = [settings, projects, rules].map((source) => source.onChange(listener))
      return () => {
        for (const unsubscribe of subscriptions) unsubscribe()
      }
    },
  }
}
