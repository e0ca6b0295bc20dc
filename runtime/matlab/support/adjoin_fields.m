function s = adjoin_fields(object)
%ADJOIN_FIELDS The structure of all the properties of an object.
states = [warning('off', 'Octave:classdef-to-struct'), warning('off', 'MATLAB:structOnObject')];
s = struct(object);
warning(states);
end
