const SECRET_PATHS = [
  /(^|\/)\.(ssh|aws|azure|gnupg|kube|docker|secrets?)\//i,
  /(^|\/)\.env(?!.*\.(example|sample|template)$)(rc|[._-][^/]*)?$/i,
  /(^|\/)(\.(npmrc|yarnrc\.yml|pypirc|pgpass|htpasswd|git-credentials|dev\.vars|\w+_history)|[._]netrc)$/i,
  /(^|\/)id_(rsa|dsa|ecdsa|ed25519)[^/]*$/i,
  /\.(env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate)(\.(json|bak|backup))?$/i,
  /(^|[/._-])(secrets?|credentials?|service.?account|auth)([._-][^/]*)?\.(json|ya?ml|toml|ini|txt|xml|properties)$/i,
  /(^|\/)(secrets?|credentials)(\/[^/.]+)?$/i,
]

/** Private keys, and the tokens of services that mark theirs. */
const SECRET_TEXT =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY|\b(AKIA[A-Z\d]{16}|gh[pousr]_\w{36}|github_pat_\w{40}|sk[-_](live_|ant-|or-|proj-)[\w-]{20}|sk-[A-Za-z\d]{32}|xox[abpr]-\d[\w-]{20}|AIza[\w-]{35})/

export const isSecretPath = (path: string) => SECRET_PATHS.some((pattern) => pattern.test(path))

export const holdsSecret = (text: string) => SECRET_TEXT.test(text)
