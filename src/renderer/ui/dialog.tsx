import { Dialog as Base } from '@base-ui/react/dialog'
import { type FormEvent, type ReactNode, useEffect, useRef, useState } from 'react'
import type { Result } from '#core/result.ts'
import { Button } from './button.tsx'
import { showError } from './toast.tsx'

interface Props<Outcome> {
  title: string
  action: string
  danger?: boolean
  /** The action has nothing to act on. */
  disabled?: boolean
  onSubmit(form: FormData): Outcome
  onClose(): void
  children: ReactNode
}

function Frame({ dismiss = 'Cancel', ...props }: Props<void> & { dismiss?: string }) {
  const { title, action, danger, disabled, onSubmit, onClose, children } = props
  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault()
    // React would pass it on to a form around the dialog, portal or not.
    event.stopPropagation()
    if (!disabled) onSubmit(new FormData(event.currentTarget))
  }

  return (
    <Base.Root open onOpenChange={onClose}>
      <Base.Portal>
        <Base.Backdrop className="backdrop" forceRender />
        <Base.Popup className="dialog">
          <form className="stack" onSubmit={submit}>
            <Base.Title>{title}</Base.Title>
            {children}
            <div className="row">
              <Button onClick={onClose}>{dismiss}</Button>
              <Button type="submit" disabled={disabled} look={danger ? 'danger' : 'primary'}>
                {action}
              </Button>
            </div>
          </form>
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  )
}

/** A modal question with one action. It is open for as long as it is rendered. */
export function Dialog(props: Props<void>) {
  function submit(form: FormData): void {
    props.onSubmit(form)
    props.onClose()
  }
  return <Frame {...props} onSubmit={submit} />
}

function Refusal({ text }: { text: string }) {
  const box = useRef<HTMLParagraphElement>(null)
  // The disabled button has lost the focus, and in a short window this may be out of sight.
  useEffect(() => box.current?.focus(), [])
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    <p ref={box} className="refusal callout bad" role="alert" tabIndex={0}>
      {text}
    </p>
  )
}

/** A dialog that stays until its action has succeeded, so that a refusal is read beside what was typed. */
export function RefusableDialog(props: Props<Promise<Result<unknown>>>) {
  const [waiting, setWaiting] = useState(false)
  const [refusal, setRefusal] = useState<string>()
  const isOpen = useRef(true)
  useEffect(() => {
    isOpen.current = true
    return () => {
      isOpen.current = false
    }
  }, [])

  async function submit(form: FormData): Promise<void> {
    setWaiting(true)
    setRefusal(undefined)
    const result = await props.onSubmit(form)
    setWaiting(false)
    if (!isOpen.current) return result.ok ? undefined : showError(result.error)
    if (result.ok) props.onClose()
    else setRefusal(result.error)
  }

  // Closing does not call off an action that is under way.
  return (
    <Frame {...props} dismiss={waiting ? 'Close' : undefined} disabled={props.disabled || waiting} onSubmit={submit}>
      {props.children}
      {refusal !== undefined && <Refusal text={refusal} />}
    </Frame>
  )
}
