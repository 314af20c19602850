import { PreparationFields } from '../worktrees/preparation-fields.tsx'

interface Props {
  folder: string
  chosen: boolean
  onChange(chosen: boolean): void
}

export function WorktreeOption({ folder, chosen, onChange }: Props) {
  return (
    <section className="stack">
      <label className="row">
        <input type="checkbox" checked={chosen} onChange={({ target }) => onChange(target.checked)} />
        <span>
          In a worktree of its own <span className="muted">· your checkout stays as it is until you merge</span>
        </span>
      </label>
      {chosen && folder !== '' && <PreparationFields key={folder} folder={folder} />}
    </section>
  )
}
