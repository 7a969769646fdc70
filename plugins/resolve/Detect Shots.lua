-- Makes a timeline of shots from each clip that is selected in DaVinci Resolve's media pool.
--
-- The free edition's Lua can neither read files nor start programs, so Resolve itself imports the
-- timeline that otio-shots left beside the clip. Where programs can be started, a missing one is made.

-- `otio-shots plugin install` writes the full command into this line.
local COMMAND = { "otio-shots" }

local PREFIX = "otio-shots: "
local CAN_START_PROGRAMS = io and io.popen and os.remove

local function posix_line(words)
  local quoted = {}
  for index, word in ipairs(words) do
    quoted[index] = "'" .. word:gsub("'", "'\\''") .. "'"
  end
  return table.concat(quoted, " ")
end

-- A command line reaches cmd.exe in the ANSI code page and has no escape for %. A batch file has neither fault.
local function windows_line(words, batch_path)
  local quoted = {}
  for index, word in ipairs(words) do
    quoted[index] = '"' .. word:gsub("%%", "%%%%") .. '"'
  end
  local batch = assert(io.open(batch_path, "wb"))
  batch:write("@echo off\r\nsetlocal DisableDelayedExpansion\r\nchcp 65001 >nul\r\n")
  batch:write(table.concat(quoted, " "), "\r\n")
  batch:close()
  return 'call "' .. batch_path .. '"'
end

-- Returns the last line that the command printed, if any: Lua 5.1 cannot see an exit code.
local function detect(video, output, batch_path)
  local words = { unpack(COMMAND) }
  for _, word in ipairs({ "detect", "--quiet", "-o", output, "--", video }) do
    words[#words + 1] = word
  end
  local line = os.getenv("OS") == "Windows_NT" and windows_line(words, batch_path) or posix_line(words)
  local pipe = assert(io.popen(line .. " 2>&1"))
  local said
  for printed in pipe:read("*a"):gmatch("[^\r\n]+") do
    said = printed:gsub("^otio%-shots: ", "")
  end
  pipe:close()
  return said
end

local function import(project, path, video, clip_name)
  local names, identities = {}, {}
  for index = 1, project:GetTimelineCount() do
    local timeline = project:GetTimelineByIndex(index)
    names[timeline:GetName()], identities[timeline:GetUniqueId()] = true, true
  end
  local name, number = clip_name .. " shots", 1
  while names[name] do
    number = number + 1
    name = clip_name .. " shots " .. number
  end
  -- Without importSourceClips, the clips of an OTIO file come in offline.
  local options = { timelineName = name, importSourceClips = true, sourceClipsPath = video:match("^.*[/\\]") }
  local timeline = project:GetMediaPool():ImportTimelineFromFile(path, options)
  -- Resolve can answer with an existing timeline that has the name stored in the file.
  if not timeline or identities[timeline:GetUniqueId()] then
    error("Resolve made no new timeline from " .. path .. "; try File > Import > Timeline", 0)
  end
  if timeline:GetName() ~= name then
    timeline:SetName(name)
  end
  return timeline
end

local function import_detected(project, video, clip_name)
  -- Not beside the video, which may be on a camera card.
  local stem = os.tmpname()
  local output, batch_path = stem .. ".otio", stem .. ".bat"
  local ok, timeline, said = pcall(function()
    local said = detect(video, output, batch_path)
    if not bmd.fileexists(output) then
      error(said or "otio-shots stopped without a result", 0)
    end
    return import(project, output, video, clip_name), said
  end)
  for _, path in ipairs({ stem, output, batch_path }) do
    os.remove(path)
  end
  if not ok then
    error(timeline, 0)
  end
  return timeline, said
end

local function fault_of(timeline, video, clip_frames)
  local items = timeline:GetItemListInTrack("video", 1) or {}
  local frames = 0
  for index = 1, #items do
    frames = frames + items[index]:GetDuration()
  end
  local linked = items[1] and items[1]:GetMediaPoolItem()
  if not linked then
    return "its media came in offline; relink it"
  end
  -- A timeline that was copied with its video still names the original.
  local path = linked:GetClipProperty()["File Path"]
  if path ~= video then
    return "its timeline plays " .. tostring(path) .. "; relink it, or run otio-shots detect again"
  end
  -- Programs disagree by a frame on where some files end.
  if clip_frames and math.abs(frames - clip_frames) > 1 then
    return ("the timeline has %d frames and the clip %d; was the video replaced?"):format(frames, clip_frames)
  end
end

-- Returns the new timeline, and a warning or nil.
local function timeline_of(project, clip)
  local properties = clip:GetClipProperty()
  local video = properties["File Path"] or ""
  if video == "" or properties["Video Codec"] == "" then
    error("not a video file", 0)
  end
  local timeline, warning
  if bmd.fileexists(video .. ".otio") then
    timeline = import(project, video .. ".otio", video, clip:GetName())
  elseif CAN_START_PROGRAMS then
    timeline, warning = import_detected(project, video, clip:GetName())
  else
    error("no .otio file beside it; run otio-shots detect on it first", 0)
  end
  return timeline, warning or fault_of(timeline, video, tonumber(properties["Frames"]))
end

-- The free edition shows neither a dialog nor `print`, so each message is also the name of an empty bin.
local function show(pool, messages)
  local root, current = pool:GetRootFolder(), pool:GetCurrentFolder()
  local bins, old = root:GetSubFolderList(), {}
  for index = 1, #bins do
    local bin = bins[index]
    if bin:GetName():sub(1, #PREFIX) == PREFIX and #bin:GetClipList() + #bin:GetSubFolderList() == 0 then
      old[#old + 1] = bin
      current = bin:GetUniqueId() == current:GetUniqueId() and root or current
    end
  end
  if #old > 0 then
    pool:DeleteFolders(old)
  end
  for _, message in ipairs(messages) do
    print(PREFIX .. message)
    pool:AddSubFolder(root, PREFIX .. message)
  end
  pool:SetCurrentFolder(current)
end

local function main()
  local project = resolve:GetProjectManager():GetCurrentProject()
  if not project then
    return print(PREFIX .. "open a project first")
  end
  local pool = project:GetMediaPool()
  if not pool.GetSelectedClips then
    return show(pool, { "this version of Resolve does not tell scripts which clips are selected" })
  end
  local clips = pool:GetSelectedClips() or {}
  local messages = #clips == 0 and { "select clips in the media pool first" } or {}
  for index = 1, #clips do
    local ok, result, warning = pcall(timeline_of, project, clips[index])
    if ok then
      project:SetCurrentTimeline(result)
    end
    if not ok or warning then
      messages[#messages + 1] = clips[index]:GetName() .. ": " .. tostring(warning or result)
    end
  end
  show(pool, messages)
end

main()
