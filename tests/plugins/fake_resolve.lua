-- Runs a script against a stand-in for DaVinci Resolve, and prints the state that it leaves as JSON.
--
--   lua fake_resolve.lua SCRIPT SCENARIO
--
-- Names, arguments and results follow Blackmagic's scripting README. As in Resolve, objects are userdata,
-- lists carry `__flags`, and a failure is nil or false with no reason.

local scenario = dofile(arg[2])
local state = { timelines = {}, bins = {}, printed = {}, commands = {}, batches = {}, changed = {} }
local data_of, count = {}, 0

local function object(data, methods)
  local proxy = newproxy(true)
  count = count + 1
  local identity = "id-" .. count
  methods.GetUniqueId = function() return identity end
  methods.GetName = function() return data.name end
  getmetatable(proxy).__index = function(_, name)
    return methods[name] and function(self, ...)
      assert(self == proxy, name .. " must be called with a colon")
      return methods[name](...)
    end
  end
  data_of[proxy], data.proxy = data, proxy
  return proxy
end

local function list(records)
  local proxies = { __flags = 4194304 }
  for index, record in ipairs(records) do proxies[index] = record.proxy end
  return proxies
end

local function pool_item(properties)
  local data = { name = properties["Clip Name"] }
  object(data, { GetClipProperty = function(key) return key and properties[key] or properties end })
  return data
end

local function timeline_named(name)
  for _, timeline in ipairs(state.timelines) do
    if timeline.name == name then return timeline end
  end
end

local function add_timeline(data, existing)
  local items = {}
  for index, duration in ipairs(data.durations or {}) do
    items[index] = {}
    object(items[index], {
      GetDuration = function() return duration end,
      GetMediaPoolItem = function() return data.online and pool_item({ ["File Path"] = data.media }).proxy or nil end,
    })
  end
  table.insert(state.timelines, data)
  return object(data, {
    GetItemListInTrack = function(kind, track) return kind == "video" and track == 1 and list(items) or nil end,
    SetName = function(name)
      if timeline_named(name) then return false end
      if existing then table.insert(state.changed, data.name) end
      data.name = name
      return true
    end,
  })
end

local function add_bin(data)
  object(data, {
    GetClipList = function() return list(data.holds_clips and { { proxy = object({}, {}) } } or {}) end,
    GetSubFolderList = function() return list(data.bins or {}) end,
  })
  return data
end

local root = add_bin({ name = "Master", bins = state.bins })
local current_bin, selected = root, {}
for _, bin in ipairs(scenario.bins or {}) do
  table.insert(state.bins, add_bin(bin))
  current_bin = bin.current and bin or current_bin
end
for _, name in ipairs(scenario.timelines or {}) do add_timeline({ name = name }, true) end
for index, properties in ipairs(scenario.clips or {}) do selected[index] = pool_item(properties) end

local function file_exists(path)
  local file = io.open(path)
  return file ~= nil and file:close()
end

local function quoted(word) return "'" .. word:gsub("'", [['"'"']]) .. "'" end

local function import_timeline(path, options)
  local known = { timelineName = "string", importSourceClips = "boolean", sourceClipsPath = "string" }
  for key, value in pairs(options) do
    if type(value) ~= known[key] then return nil end
  end
  local pipe = io.popen(table.concat({ quoted(scenario.python), quoted(scenario.reader), quoted(path) }, " "))
  local data = loadstring(pipe:read("*a"))()
  pipe:close()
  if not data or scenario.refuses_imports then return nil end
  data.name = not scenario.ignores_names and options.timelineName or data.name
  local same_name = timeline_named(data.name)
  if same_name then return scenario.ignores_names and same_name.proxy or nil end
  if not file_exists(data.media) then data.media = (options.sourceClipsPath or "") .. data.media:match("[^/]*$") end
  data.online = options.importSourceClips ~= false and file_exists(data.media)
  -- Source ranges must count from the file's own timecode.
  if ((scenario.first_frames or {})[data.media] or 0) ~= data.first_frame then return nil end
  return add_timeline(data)
end

local pool = object({}, {
  GetRootFolder = function() return root.proxy end,
  GetCurrentFolder = function() return current_bin.proxy end,
  SetCurrentFolder = function(bin)
    if data_of[bin].deleted then return false end
    current_bin = data_of[bin]
    return true
  end,
  AddSubFolder = function(parent, name)
    current_bin = add_bin({ name = name })
    table.insert(data_of[parent].bins, current_bin)
    return current_bin.proxy
  end,
  DeleteFolders = function(bins)
    for _, bin in ipairs(bins) do data_of[bin].deleted = true end
    for index = #state.bins, 1, -1 do
      if state.bins[index].deleted then table.remove(state.bins, index) end
    end
    return true
  end,
  GetSelectedClips = not scenario.old and function() return #selected > 0 and list(selected) or nil end or nil,
  ImportTimelineFromFile = import_timeline,
})

local project = object({}, {
  GetMediaPool = function() return pool end,
  GetTimelineCount = function() return #state.timelines end,
  GetTimelineByIndex = function(index) return state.timelines[index] and state.timelines[index].proxy end,
  SetCurrentTimeline = function(timeline)
    state.current_timeline = data_of[timeline].name
    return true
  end,
})
local manager = object({}, { GetCurrentProject = function() return not scenario.no_project and project or nil end })

local globals = {
  resolve = object({}, { GetProjectManager = function() return manager end }),
  bmd = { fileexists = file_exists },
  print = function(text) table.insert(state.printed, text) end,
  -- All that the free edition leaves of `os`. It has no `io`, `require`, `package` or `debug`.
  os = { clock = os.clock, date = os.date, getenv = os.getenv, time = os.time, tmpname = os.tmpname },
}
for name in ("assert error ipairs math pairs pcall string table tonumber tostring type unpack"):gmatch("%a+") do
  globals[name] = _G[name]
end
if scenario.edition ~= "free" then
  globals.os.remove, globals.io = os.remove, { open = io.open }
  globals.os.tmpname = function() return scenario.scratch .. "/scratch" end
  globals.io.popen = function(line)
    table.insert(state.commands, line)
    local batch = line:match('^call "(.*)"')
    if batch then table.insert(state.batches, io.open(batch, "rb"):read("*a")) end
    return io.popen(batch and "echo there is no cmd.exe here" or line)
  end
end
setfenv(assert(loadfile(arg[1])), globals)()

local function json(value)
  if type(value) == "string" then
    return '"' .. value:gsub('[%c"\\]', function(c) return ("\\u%04x"):format(c:byte()) end) .. '"'
  elseif type(value) ~= "table" then
    return type(value) == "userdata" and "null" or tostring(value)
  end
  local parts, is_list = {}, #value > 0 or next(value) == nil
  for key, item in (is_list and ipairs or pairs)(value) do
    table.insert(parts, (is_list and "" or json(key) .. ":") .. json(item))
  end
  return (is_list and "[%s]" or "{%s}"):format(table.concat(parts, ","))
end

state.current_bin = current_bin.name
io.write(json(state))
