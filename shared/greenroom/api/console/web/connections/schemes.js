// The kinds of credential: the fields of each, and what the server is sent for it.

const method = (name, ...kinds) => ({ name, schemes: kinds.map((kind) => ({ kind })) });

/** A description's choices have the same form, with the names and addresses filled in. */
export const METHODS = {
  ask: method("What its description asks for"),
  none: method("None"),
  header: method("A header, such as an API key", "header"),
  query: method("A key in the query", "query"),
  basic: method("A user name and password", "basic"),
  oauth: method("Sign in with OAuth", "oauth"),
  app: method("Sign in through an OAuth app of your own", "app"),
  client: method("OAuth client credentials", "client"),
  token: method("OAuth client credentials", "token"),
  address: method("A key in the address", "address"),
};

const secret = (title, description) => ({
  format: "password",
  title,
  description,
  maxLength: 4000,
});
const optional = (field) => ({ ...field, optional: true });
const CLIENT = {
  client_id: { maxLength: 200, title: "Client id" },
  client_secret: secret("Secret"),
  scopes: optional({ maxLength: 200, title: "Scopes", description: "With spaces between." }),
};
const ASKED = {
  header: {
    header: { maxLength: 100, title: "Header's name" },
    value: secret("Header's value", "All of it, with any word such as Bearer."),
  },
  query: { parameter: { maxLength: 100, title: "Parameter's name" }, key: secret("Key") },
  basic: { user: { maxLength: 200, title: "User name" }, password: optional(secret("Password")) },
  app: { ...CLIENT, client_secret: optional(secret("Secret", "If the app has one.")) },
  // An app that an admin has named.
  named: { client_secret: optional(secret("The app's secret", "If it has one. Ask an admin.")) },
  client: CLIENT,
  token: { token_url: { format: "uri", maxLength: 2000, title: "Token URL" }, ...CLIENT },
  address: { address: secret("Whole address", "The same one, with the new key.") },
};

const fieldName = ({ kind, name }) => `${kind} ${name}`;

export function fieldsOf(schemes) {
  function fields(scheme) {
    const { kind, name, prefix, about, token_url } = scheme;
    if (name)
      return { [fieldName(scheme)]: secret(prefix ? "Its token" : `Value of ${name}`, about) };
    if (!token_url) return ASKED[kind];
    return { ...CLIENT, client_secret: secret("Secret", `It is sent to ${token_url}`) };
  }
  return Object.assign({}, ...schemes.map(fields));
}

export function loginOf(schemes, values) {
  const { header, value, parameter, key, user, password, client_id, client_secret } = values;
  const client = { client_id, client_secret, scopes: values.scopes?.split(/\s+/).filter(Boolean) };
  const login = {};
  for (const scheme of schemes) {
    const { kind, name, prefix = "", token_url } = scheme;
    const typed = values[fieldName(scheme)]?.trim();
    const whole = typed?.toLowerCase().startsWith(prefix.toLowerCase()) ? typed : prefix + typed;
    const parts = {
      header: { headers: { ...login.headers, [name || header]: name ? whole : value } },
      query: { query: { ...login.query, [name || parameter]: name ? whole : key } },
      basic: { user, password },
      oauth: { browser: true },
      app: { ...client, browser: true },
      named: { client_secret, browser: true },
      client: { ...client, token_url },
      token: { ...client, token_url: values.token_url },
    };
    Object.assign(login, parts[kind]);
  }
  return Object.keys(login).length ? login : undefined;
}

/** How a dialog begins that replaces the credential `login` of a connection of this `kind`. */
export function methodOf(login, kind) {
  const { headers, query, basic, browser, client_id, token_url, scopes } = login;
  const client = browser ? "app" : kind === "mcp" ? "client" : "token";
  const schemes = [
    ...headers.map((name) => ({ kind: "header", name })),
    ...query.map((name) => ({ kind: "query", name })),
    ...(basic ? [{ kind: "basic" }] : []),
    ...(client_id ? [{ kind: client }] : []),
  ];
  const known = { client_id, token_url, scopes: scopes.join(" "), parameter: query[0] };
  const initial = { ...known, header: headers[0] ?? "Authorization" };
  if (schemes.length < 2) return { initial: { ...initial, method: schemes[0]?.kind ?? "oauth" } };
  const own = { same: { name: "The same kind as now", schemes } };
  return { own, initial: { ...initial, method: "same" } };
}
