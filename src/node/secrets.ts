const passwords = new Set<string>();

/** From now on, no variable that holds `password` is passed to users' code. */
export function hidePassword(password: string): void {
  if (password !== '') passwords.add(password);
}

/** The environment for users' code: ours, without the queue's address or its password. */
export function childEnvironment(): NodeJS.ProcessEnv {
  const reveals = (value = '') =>
    [...passwords].some((password) =>
      password.length < 6 ? value.includes(`:${password}@`) : value.includes(password),
    );
  const safe = Object.entries(process.env).filter(
    ([name, value]) => name !== 'THALWEG_QUEUE' && !reveals(value),
  );
  return { PYTHONUNBUFFERED: '1', ...Object.fromEntries(safe) };
}

/** Text with the credentials cut out of any URL in it. */
export function redacted(text: string): string {
  return text.replace(/(:\/\/)\S*@/g, '$1…@');
}
