import type { Project } from '#core/project.ts'
import { fail, type Result } from '#core/result.ts'
import { bridge } from '../../state/bridge.ts'
import { RefusableDialog } from '../../ui/dialog.tsx'

interface Props {
  project: Project
  onSaved(): void
  onClose(): void
}

/** Asks for the run command of a project that has none. */
export function RunCommandDialog({ project, onSaved, onClose }: Props) {
  async function save(form: FormData): Promise<Result<void>> {
    const run = String(form.get('run')).trim()
    if (run === '') return fail('Type the command that starts the project.')
    const saved = await bridge.saveCommands({ folder: project.folder, run })
    if (saved.ok) onSaved()
    return saved
  }

  return (
    <RefusableDialog title={`How does ${project.name} run?`} action="Save and run" onSubmit={save} onClose={onClose}>
      <input className="input mono" name="run" aria-label="Run command" placeholder="npm run dev -- --port $PORT" />
      <p className="muted">
        Each worktree gets a <code>$PORT</code> of its own, so several can serve at once. You can change the command on
        the project’s page.
      </p>
    </RefusableDialog>
  )
}
