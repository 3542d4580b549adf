-- A user's adapter, for the harness's table of options.
-- selene: allow(undefined_variable, unscoped_variables)
options.adapters = {
  function(name)
    local revision, path = name:match("^mine://([^/]+)/(.+)$")
    return path and { path = path, revision = revision }
  end,
}
