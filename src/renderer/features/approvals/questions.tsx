import { Fragment, useId } from 'react'
import type { Question } from '#core/transcript/tools.ts'
import { LongText } from '../../ui/long-text.tsx'

export interface Chosen {
  options: string[]
  own: string
}

export const NOTHING_CHOSEN: Chosen = { options: [], own: '' }

export const answerOf = ({ options, own }: Chosen): string => [...options, own.trim()].filter(Boolean).join(', ')

export function QuestionField({
  question,
  chosen,
  onChange,
}: {
  question: Question
  chosen: Chosen
  onChange(chosen: Chosen): void
}) {
  // Two sessions may ask the same question side by side.
  const group = useId()
  const many = question.multiSelect ?? false
  function pick(label: string, picked: boolean): void {
    const others = chosen.options.filter((option) => option !== label)
    onChange(many ? { ...chosen, options: picked ? [...others, label] : others } : { options: [label], own: '' })
  }
  return (
    <fieldset className="question">
      <legend>{question.question}</legend>
      {question.options.map(({ label, description, preview }) => (
        <Fragment key={label}>
          {' '}
          <label className="row">
            <input
              type={many ? 'checkbox' : 'radio'}
              name={group}
              checked={chosen.options.includes(label)}
              onChange={(event) => pick(label, event.target.checked)}
            />
            <span>
              {label} {description && <span className="muted small">{description}</span>}
            </span>
          </label>
          {preview && (
            <LongText className="approval-text option-preview" label={`Preview of ${label}`} text={preview} />
          )}
        </Fragment>
      ))}
      <input
        className="input"
        aria-label="Your own answer"
        placeholder="Something else"
        value={chosen.own}
        onChange={(event) => onChange({ options: many ? chosen.options : [], own: event.target.value })}
      />
    </fieldset>
  )
}
