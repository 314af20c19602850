import { useId } from 'react'
import type { ProjectView } from '#core/project.ts'
import { SANDBOX_CHOICES, type SandboxChoice } from '#core/sandbox/choice.ts'
import { bridge } from '../../state/bridge.ts'
import { useHostName, useHostState, useHostStateOf } from '../../state/hosts.ts'
import { attempt } from '../../ui/toast.tsx'
import { useLoaded } from '../../ui/use-loaded.ts'

const NAMES: Record<SandboxChoice, string> = { 'in-auto': 'In auto', always: 'Always', never: 'Never' }
const NAMED_CHOICES = SANDBOX_CHOICES.map((choice) => ({ choice, name: NAMES[choice] }))

interface ChoicesProps<Choice> {
  choices: { choice: Choice; name: string }[]
  current: Choice
  onChange(choice: Choice): void
}

function Choices<Choice>({ choices, current, onChange }: ChoicesProps<Choice>) {
  const group = useId()
  return (
    <fieldset className="themes row wrap" aria-label="Confine agents">
      {choices.map(({ choice, name }) => (
        <label key={name} className="row">
          <input type="radio" name={group} checked={current === choice} onChange={() => onChange(choice)} />
          {name}
        </label>
      ))}
    </fieldset>
  )
}

export function SandboxSetting() {
  const { settings } = useHostState()
  const host = useHostName()
  const problem = useLoaded(() => bridge.sandboxProblem({ host }), host ?? '')
  return (
    <section className="stack" aria-label="Sandbox">
      <h2>Sandbox</h2>
      <Choices
        choices={NAMED_CHOICES}
        current={settings.sandbox}
        onChange={(choice) => attempt(bridge.setSandbox({ choice, host }))}
      />
      {problem?.ok && problem.value && (
        <p className="error">The sandbox cannot work on this machine. {problem.value}</p>
      )}
      <p className="muted small">
        A confined agent writes only in its workspace, cannot read your keys, and asks before it reaches a new host. A
        project can differ, on its own page.
      </p>
    </section>
  )
}

export function ProjectSandbox({ project: { folder, sandbox, mayRunUnconfined } }: { project: ProjectView }) {
  const { settings } = useHostStateOf(folder)
  const usual = { choice: null, name: `As in Settings (${NAMES[settings.sandbox].toLowerCase()})` }
  return (
    <section className="stack" aria-label="Sandbox">
      <h2>Sandbox</h2>
      <Choices
        choices={[usual, ...NAMED_CHOICES]}
        current={sandbox}
        onChange={(choice) => attempt(bridge.updateProject({ folder, sandbox: choice }))}
      />
      <label className="row">
        <input
          type="checkbox"
          checked={mayRunUnconfined}
          onChange={({ target }) => attempt(bridge.updateProject({ folder, mayRunUnconfined: target.checked }))}
        />
        Auto may run unconfined while this machine cannot confine it
      </label>
    </section>
  )
}
