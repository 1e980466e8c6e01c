// Frames on the wire, refusals, and the fields of a `prepare` request.

using System.Globalization;
using System.Text;

namespace Cipherbench;

/// <summary>A reply other than <c>ok</c>.</summary>
sealed class Refusal(string verb, string reason) : Exception(reason)
{
    public string Verb => verb;

    public static Refusal Unsupported(string reason) => new("unsupported", reason);

    public static Refusal Rejected(string reason) => new("rejected", reason);

    public static Refusal Error(string reason) => new("error", reason);
}

/// <summary>One message. Reading a field takes it out, so whatever is left is unknown.</summary>
sealed class Frame(string verb)
{
    public const int MaxFieldBytes = 16 << 20;

    readonly Dictionary<string, byte[]> fields = [];

    public string Verb => verb;

    /// <summary>Returns null at the end of the input.</summary>
    public static Frame? Read(Stream input)
    {
        int first = input.ReadByte();
        if (first < 0)
        {
            return null;
        }
        var frame = new Frame((char)first + ReadLine(input));
        while (ReadLine(input).Split(' ') is [var name, var length])
        {
            frame.fields[name] = new byte[int.Parse(length, CultureInfo.InvariantCulture)];
            input.ReadExactly(frame.fields[name]);
            if (input.ReadByte() != '\n')
            {
                throw new InvalidDataException($"`{name}` is not {length} bytes long");
            }
        }
        return frame;
    }

    static string ReadLine(Stream input)
    {
        var line = new StringBuilder();
        for (int next = input.ReadByte(); next != '\n'; next = input.ReadByte())
        {
            line.Append(next >= 0 ? (char)next : throw new EndOfStreamException());
        }
        return line.ToString();
    }

    public void Write(string mark, Stream output)
    {
        output.Write(Encoding.UTF8.GetBytes($"{mark}{verb}\n"));
        foreach (var (name, value) in fields)
        {
            output.Write(Encoding.UTF8.GetBytes($"{name} {value.Length}\n"));
            output.Write(value);
            output.Write("\n"u8);
        }
        output.Write("\n"u8);
        output.Flush();
    }

    public Frame With(string name, byte[] value)
    {
        if (value.Length > 0)
        {
            fields[name] = value;
        }
        return this;
    }

    public Frame With(string name, string value) => With(name, Encoding.UTF8.GetBytes(value));

    public byte[] Bytes(string name) => fields.Remove(name, out var value) ? value : [];

    public string Text(string name) => Encoding.UTF8.GetString(Bytes(name));

    public long Number(string name, long? absent = null, long least = 0) => Text(name) switch
    {
        "" => absent ?? throw Refusal.Error($"`{name}` is missing"),
        var digits when long.TryParse(digits, out long number) && number >= least => number,
        var other => throw Refusal.Unsupported($"`{name}` cannot be {other}"),
    };

    public void RefuseLeftovers()
    {
        foreach (string name in fields.Keys)
        {
            throw Refusal.Unsupported($"unknown field `{name}`");
        }
    }
}

/// <summary>Each scope includes those before it.</summary>
enum Scope { Call, Setup, Read, File, Cold }

/// <summary>Everything that one call needs.</summary>
sealed class Job(Frame request)
{
    public readonly string Primitive = request.Text("primitive");
    public readonly string Mode = request.Text("mode");
    public readonly string NativeName = request.Text("native_name");
    public readonly string Operation = request.Text("operation");
    public readonly byte[] Key = request.Bytes("key");
    public readonly byte[] Iv = request.Bytes("iv");
    public readonly byte[] Aad = request.Bytes("aad");
    public readonly byte[] PrivateKey = request.Bytes("private_key");
    public readonly byte[] Seed = request.Bytes("seed");
    public readonly byte[] PublicKey = request.Bytes("public_key");
    public readonly byte[] PeerKey = request.Bytes("peer_key");
    public readonly byte[] Signature = request.Bytes("signature");
    public readonly byte[] Salt = request.Bytes("salt");
    public readonly byte[] Info = request.Bytes("info");
    public readonly int OutputBytes = int.CreateSaturating(request.Number("output_bytes", absent: 0, least: 1));
    public readonly long Iterations = request.Number("iterations", absent: 0, least: 1);
    public readonly byte[] Input = request.Bytes("input");
    public readonly string InputPath = request.Text("input_path");
    public readonly string OutputPath = request.Text("output_path");
    public readonly int TagBytes = int.CreateSaturating(request.Number("tag_bytes", absent: 16));
    public readonly long ChunkBytes = request.Number("chunk_bytes", absent: 0, least: 1);

    public readonly bool Padded = request.Text("padding") switch
    {
        "" => true,
        "none" => false,
        var other => throw Refusal.Unsupported($"unknown padding `{other}`"),
    };

    public readonly Scope Scope = request.Text("scope") switch
    {
        "" or "call" => Scope.Call,
        "setup" => Scope.Setup,
        "read" => Scope.Read,
        "file" => Scope.File,
        "cold" => Scope.Cold,
        var other => throw Refusal.Unsupported($"unknown scope `{other}`"),
    };

    public long MessageBytes { get; private set; }

    public bool Reads { get; private set; }

    public static Job From(Frame request)
    {
        var job = new Job(request);
        // Or the reason would name one of their parameters as unknown.
        if (job.Primitive is "argon2id" or "scrypt" or "bcrypt")
        {
            throw job.Unknown();
        }
        request.RefuseLeftovers();
        // Key derivation, which alone has `output_bytes`, is `derive` too.
        bool hasMessage = job.OutputBytes > 0
            || job.Operation is not ("keygen" or "export" or "derive" or "exchange" or "encapsulate");
        job.Reads = job.Scope >= Scope.Read && hasMessage;
        if (job.Reads && job.InputPath == "" || job.Scope >= Scope.File && job.OutputPath == "")
        {
            throw Refusal.Error("a path that this scope needs is missing");
        }
        job.MessageBytes = job.InputPath == "" ? job.Input.Length : Length(job.InputPath);
        return job;
    }

    // FileInfo would give the length of a symbolic link itself.
    static long Length(string path)
    {
        using var file = File.OpenHandle(path);
        return RandomAccess.GetLength(file);
    }

    public Refusal Unknown() =>
        Refusal.Unsupported($"this .NET has no `{Operation}` for {Primitive} {Mode}".TrimEnd());
}
