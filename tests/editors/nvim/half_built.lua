--- Until `vim.g.is_building` is false, cuts the real server's answers to one hit and marks them as provisional.
--- No test can hold a real index half built.
local servers = require("dowse.servers")
local ask = servers.ask

vim.g.is_building = true
servers.ask = function(command, argument, callback, root)
  return ask(command, argument, function(problem, reply)
    if reply and vim.g.is_building then
      reply.provisional, reply.results = true, { reply.results[1] }
    end
    callback(problem, reply)
  end, root)
end
