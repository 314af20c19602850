import './pull-requests.css'
import { MAX_REQUEST_BODY_CHARS, MAX_REQUEST_TITLE_CHARS } from '#core/contract/limits.ts'

export interface RequestText {
  title: string
  body: string
  draft: boolean
  target: string | undefined
}

interface Props {
  text: RequestText
  targets: string[]
  onChange(changed: Partial<RequestText>): void
}

export function RequestFields({ text, targets, onChange }: Props) {
  return (
    <>
      <input
        dir="auto"
        className="input"
        aria-label="Title"
        placeholder="Title"
        required
        maxLength={MAX_REQUEST_TITLE_CHARS}
        value={text.title}
        onChange={({ target }) => onChange({ title: target.value })}
      />
      <textarea
        dir="auto"
        className="input request-body"
        aria-label="Description"
        placeholder="What it does, and why"
        maxLength={MAX_REQUEST_BODY_CHARS}
        value={text.body}
        onChange={({ target }) => onChange({ body: target.value })}
      />
      {targets.length > 1 && (
        <select
          className="input"
          aria-label="Repository"
          value={text.target}
          onChange={({ target }) => onChange({ target: target.value })}
        >
          {targets.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      )}
      <label className="dialog-option">
        <input type="checkbox" checked={text.draft} onChange={({ target }) => onChange({ draft: target.checked })} />
        Open it as a draft
      </label>
    </>
  )
}
