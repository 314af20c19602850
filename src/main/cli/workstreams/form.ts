import type { UserReply } from '#core/contract/contract.ts'
import { type Form, type FormAnswers, type FormField, formContent } from '#core/form.ts'
import { askLine, tell } from '../terminal.ts'

function promptFor(field: FormField): string {
  const title = [field.label, field.description].filter(Boolean).join('. ')
  const optional = field.required ? '' : ' (optional)'
  const otherwise = field.initial ? ` [${field.initial}]` : optional
  if (field.type === 'flag') return `${title} [y]es, [n]o:`
  if (field.type !== 'choice' && field.type !== 'choices') return `${title}${otherwise}:`
  const listed = field.choices.map(({ label }, at) => `  ${at + 1}. ${label}`)
  return [title, ...listed, `${field.type === 'choice' ? 'A number' : 'Numbers'}${otherwise}:`].join('\n')
}

function answerOf(field: FormField, typed: string): string {
  if (typed === '') return field.initial
  if (field.type === 'flag') return /^y(es)?$/i.test(typed) ? 'true' : /^no?$/i.test(typed) ? 'false' : typed
  if (field.type !== 'choice' && field.type !== 'choices') return typed
  const chosen = typed.split(/[\s,]+/).map((number) => field.choices[Number(number) - 1]?.value ?? number)
  return field.type === 'choice' ? chosen.join(' ') : JSON.stringify(chosen)
}

/** Gives nothing if no answer came. */
export async function askForm(about: string, form: Form, signal: AbortSignal): Promise<UserReply | undefined> {
  const question = form.url ? `Open this page, then go on: ${form.url}\nGo on?` : 'Answer it?'
  const agreed = await askLine(
    `\n${about}: ${form.server ?? 'the agent'} asks: ${form.message}\n${question} [y]es, [n]o:`,
    signal,
  )
  if (agreed === undefined) return undefined
  if (!/^y(es)?$/i.test(agreed)) return { verdict: 'deny' }

  let answers: FormAnswers = {}
  for (const field of form.fields) {
    for (;;) {
      const typed = await askLine(promptFor(field), signal)
      if (typed === undefined) return undefined
      answers = { ...answers, [field.name]: answerOf(field, typed) }
      const checked = formContent([field], answers)
      if (checked.ok) break
      tell(checked.error)
    }
  }
  return { verdict: 'allow', answers }
}
