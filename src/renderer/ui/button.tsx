import type { ComponentProps } from 'react'

type Look = 'plain' | 'primary' | 'quiet' | 'danger' | 'icon'

export function Button({ look = 'plain', className = '', ...props }: ComponentProps<'button'> & { look?: Look }) {
  return <button type="button" className={`button ${look} ${className}`} {...props} />
}
