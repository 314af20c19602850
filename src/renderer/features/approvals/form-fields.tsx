import { useId } from 'react'
import { answerTo, chosenIn, type FormAnswers, type FormField } from '#core/form.ts'

interface FieldProps {
  field: FormField
  answer: string
  onChange(answer: string): void
}

function Title({ field }: { field: FormField }) {
  return (
    <span>
      {field.label} {!field.required && field.type !== 'flag' && <span className="muted small">(optional)</span>}
      {field.description && <span className="form-description muted small">{field.description}</span>}
    </span>
  )
}

function Choices({ field, answer, onChange }: FieldProps & { field: { type: 'choice' | 'choices' } }) {
  const group = useId()
  const isMany = field.type === 'choices'
  const chosen = isMany ? chosenIn(answer) : [answer]
  function pick(value: string, isPicked: boolean): void {
    const others = chosen.filter((each) => each !== value)
    onChange(isMany ? JSON.stringify(isPicked ? [...others, value] : others) : value)
  }
  return (
    <fieldset className="form-field">
      <legend>
        <Title field={field} />
      </legend>
      <div className="form-choices row wrap">
        {field.choices.map(({ value, label }) => (
          <label key={value} className="row">
            <input
              type={isMany ? 'checkbox' : 'radio'}
              name={group}
              checked={chosen.includes(value)}
              onChange={(event) => pick(value, event.target.checked)}
            />
            {label}
          </label>
        ))}
      </div>
    </fieldset>
  )
}

function Field({ field, answer, onChange }: FieldProps) {
  switch (field.type) {
    case 'choice':
    case 'choices':
      return <Choices field={field} answer={answer} onChange={onChange} />
    case 'flag':
      return (
        <label className="row">
          <input
            type="checkbox"
            checked={answer === 'true'}
            onChange={(event) => onChange(String(event.target.checked))}
          />
          <Title field={field} />
        </label>
      )
    default:
      return (
        <label className="form-field">
          <Title field={field} />
          <input
            className="input"
            dir="auto"
            type={field.type === 'text' && field.format === 'date' ? 'date' : 'text'}
            required={field.required}
            value={answer}
            onChange={(event) => onChange(event.target.value)}
          />
        </label>
      )
  }
}

interface Props {
  fields: FormField[]
  answers: FormAnswers
  onChange(answers: FormAnswers): void
}

export function FormFields({ fields, answers, onChange }: Props) {
  return (
    <div className="questions stack">
      {fields.map((field) => (
        <Field
          key={field.name}
          field={field}
          answer={answerTo(field, answers)}
          onChange={(answer) => onChange({ ...answers, [field.name]: answer })}
        />
      ))}
    </div>
  )
}
