function adjoin_refresh(places)
%ADJOIN_REFRESH Count a new version of each watched file, folder or function that has changed.
%   Times of change have steps of a second or two, so contents are compared. In Octave that stops once a
%   file's status is too old for a later change to leave it the same.
global adjoin_session
persistent has_stat
if isempty(has_stat)
  has_stat = adjoin_is_octave();
end
for k = places
  stamp = NaN;
  if has_stat
    [status, failed] = stat(adjoin_session.paths{k});
    if ~failed
      stamp = [status.ctime, status.ino];
      if stamp == adjoin_session.stamps(k, :)
        continue
      end
    end
  end
  entry = adjoin_session.watched{k};
  name = adjoin_session.paths{k};
  if has_stat && ~failed && entry.kind ~= 'c'
    moment = time();
    if any(stamp ~= entry.stamp)
      entry.stamp = stamp;
      entry.since = moment;
      adjoin_session.watched{k} = entry;
    end
    % The minute allows for a file server whose clock is slow.
    if moment > entry.since + 2 || moment > stamp(1) + 60
      adjoin_session.stamps(k, :) = stamp;
    end
  end
  if entry.kind == 'f'
    content = adjoin_read(name);
  elseif entry.kind == 'c'
    content = command_text(name);
  else
    if has_stat
      names = readdir(name);
    else
      listing = dir(name);
      names = {listing.name};
    end
    content = sprintf('%s/', names{:});
  end
  if ~strcmp(content, entry.content)
    if ischar(entry.content) && note_change(entry, name, content)
      adjoin_session.versions(k) = adjoin_session.versions(k) + 1;
      adjoin_drop_shortcuts();
    end
    adjoin_session.watched{k}.content = content;
  end
end
end

function matters = note_change(entry, name, content)
% The interpreter goes by times of change, so it has to be told as well.
changed = {};
if entry.kind == 'f'
  changed = {regexprep(name, '^.*/', '')};
elseif entry.kind == 'd'
  before = code_among(entry.content);
  after = code_among(content);
  added = setdiff(after, before);
  is_generated = cellfun(@(file) adjoin_is_generated([name, '/', file]), added);
  changed = [setdiff(before, after), added(~is_generated)];
end
matters = entry.kind == 'c' || ~isempty(changed);
if ~isempty(changed)
  adjoin_reload(changed);
end
end

function names = code_among(listing)
ends = [0, find(listing == '/')];
names = arrayfun(@(k) listing(ends(k) + 1:ends(k + 1) - 1), 1:numel(ends) - 1, 'UniformOutput', false);
% A name that is not ASCII is no function's, and may not be the UTF-8 that regexp needs.
names = names(cellfun(@(name) all(double(name) < 128), names));
names = names(~cellfun('isempty', regexp(names, '^(\w+\.(m|p|oct|mex\w*)|[@+]\w+|private)$', 'once')));
end

function text = command_text(varargin)
text = '';
if exist(varargin{1}) == 103
  text = feval('__get_cmdline_fcn_txt__', varargin{1});
end
end
